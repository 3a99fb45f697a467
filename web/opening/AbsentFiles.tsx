import { FileTrigger } from "react-aria-components";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import { absentFiles, LARGEST_COPIED_DROP } from "../state/files.ts";
import type { Action, Work } from "../state/workbench.ts";
import { Button } from "../ui/buttons.tsx";

interface AbsentFilesProps {
  readonly work: Work;
  readonly onFiles: (files: readonly File[]) => void;
  readonly onAction: (action: Action) => void;
}

/** Stands in for the panels until a work has all its files again. */
export function AbsentFiles({ work, onFiles, onAction }: AbsentFilesProps) {
  const files = absentFiles(work);
  const them = files.length > 1 ? "them" : "it";
  const withoutThem: Action[] = [
    { type: "detach", ids: files.map(({ id }) => id) },
    { type: "observe", files: work.observed.filter(({ isAbsent }) => !isAbsent) },
  ];
  return (
    <section className="prose" aria-label="Files to give again">
      <h2>
        {work.name} needs {files.length > 1 ? "these files" : "this file"} again
      </h2>
      <ul>
        {files.map(({ id, name, onDisk }) => (
          <li key={id}>
            <code>{name}</code> <span className="muted">{sizeText(onDisk?.size ?? 0)}</span>
          </li>
        ))}
      </ul>
      <p>
        Past {sizeText(LARGEST_COPIED_DROP)}, files are read where they lie, and not copied into the
        browser. So the page loses one when it is reloaded, or when the file changes or moves. Your
        columns and edits are kept: drop {them} here to go on.
      </p>
      <div className="flow">
        <FileTrigger allowsMultiple onSelect={(chosen) => chosen && onFiles([...chosen])}>
          <Button isPrimary>Choose {them}…</Button>
        </FileTrigger>
        {!work.binary?.isAbsent && (
          <Button onPress={() => onAction({ type: "together", actions: withoutThem })}>
            Go on without {them}
          </Button>
        )}
      </div>
    </section>
  );
}
