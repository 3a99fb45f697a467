import "./opening.css";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import { ChoiceMenu } from "../ui/ChoiceMenu.tsx";
import type { Shelf } from "./readFiles.ts";

interface ShelfBarProps {
  readonly shelf: Shelf;
  readonly onChoose: (path: string) => void;
}

/** Says which of a folder's models is open, and offers the others. */
export function ShelfBar({ shelf: { models, chosen }, onChoose }: ShelfBarProps) {
  const choices = models
    .filter(({ path }) => path !== chosen)
    .map(({ path, size }) => ({
      key: path,
      title: path,
      detail: sizeText(size),
      onChoose: () => onChoose(path),
    }));
  const reason = chosen === models[0]?.path ? ", the widest by its name" : "";
  return (
    <div className="shelf">
      <p>
        Of the {models.length} models in the folder, this is <strong>{chosen}</strong>
        {reason}.
      </p>
      <ChoiceMenu label="Switch" choices={choices} isSmall />
    </div>
  );
}
