import { Button, FileTrigger } from "react-aria-components";
import { ChoiceMenu } from "../common/ChoiceMenu.tsx";
import { type Action, isSpare, type Work } from "../state/workbench.ts";
import { EXAMPLES } from "./examples.ts";
import type { Opener } from "./useOpening.ts";

interface OpenControlsProps {
  readonly recent: readonly Work[];
  readonly opener: Opener;
  readonly onAction: (action: Action) => void;
}

export function OpenControls({ recent, opener, onAction }: OpenControlsProps) {
  const examples = EXAMPLES.map((example) => ({
    key: example.name,
    title: example.title,
    detail: example.summary,
    onChoose: () => opener.openExample(example),
  }));
  const earlier = recent
    .filter((work) => !isSpare(work))
    .map((work) => ({
      key: work.id,
      title: work.name,
      detail: work.edited ? `${work.origin}, with your edits` : work.origin,
      onChoose: () => onAction({ type: "reopen", id: work.id }),
    }));
  return (
    <>
      {earlier.length > 0 && <ChoiceMenu label="Recent" choices={earlier} />}
      <ChoiceMenu label="Examples" choices={examples} />
      <FileTrigger allowsMultiple onSelect={(files) => opener.openFiles([...(files ?? [])])}>
        <Button className="button primary">Open…</Button>
      </FileTrigger>
    </>
  );
}
