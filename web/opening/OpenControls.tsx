import { Button, FileTrigger } from "react-aria-components";
import { EXAMPLES } from "../state/examples.ts";
import { isIrreplaceable, isSpare } from "../state/keeping.ts";
import type { Action, Workbench } from "../state/workbench.ts";
import { workTitle } from "../state/workbench.ts";
import { ChoiceMenu } from "../ui/ChoiceMenu.tsx";
import { describeWork } from "./describeWork.ts";
import { withPaths } from "./folders.ts";
import type { Opener } from "./useOpening.ts";

interface OpenControlsProps {
  readonly state: Workbench;
  readonly opener: Opener;
  readonly onAction: (action: Action) => void;
  readonly onDelete: () => void;
}

export function OpenControls({ state, opener, onAction, onDelete }: OpenControlsProps) {
  const examples = EXAMPLES.map((example) => ({
    key: example.name,
    title: example.title,
    detail: example.summary,
    onChoose: () => opener.openExample(example),
  }));
  const earlier = state.recent
    .filter((work) => !isSpare(work))
    .map((work) => ({
      key: work.id,
      title: workTitle(work),
      detail: describeWork(work),
      onChoose: () => onAction({ type: "reopen", id: work.id }),
    }));
  const deleting = { key: "delete", title: "Rename or delete…", onChoose: onDelete };
  const hasWorks = earlier.length > 0 || isIrreplaceable(state.work);
  return (
    <>
      {hasWorks && <ChoiceMenu label="Recent" choices={[...earlier, deleting]} />}
      <ChoiceMenu label="Examples" choices={examples} />
      <FileTrigger allowsMultiple onSelect={(files) => opener.openFiles([...(files ?? [])])}>
        <Button className="button primary">Open…</Button>
      </FileTrigger>
      <FileTrigger acceptDirectory onSelect={(files) => opener.openFiles(withPaths(files))}>
        <Button className="button open-folder">Folder…</Button>
      </FileTrigger>
    </>
  );
}
