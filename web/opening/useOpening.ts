import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Route } from "../../wasm/sharing/addresses.ts";
import type { PartialSnapshot } from "../../wasm/sharing/snapshot.ts";
import { describeFailure } from "../core/failures.ts";
import type { Column } from "../state/columns.ts";
import type { Action, Work } from "../state/workbench.ts";
import { advisor } from "./advisor.ts";
import { type Example, exampleText } from "./examples.ts";
import { readDropped } from "./readDropped.ts";
import { heldFile, type Opening, readObserved, refusal } from "./readFiles.ts";

export interface Opener {
  readonly complaints: readonly string[];
  /** Shared work that waits for the user's word, because it has files to fetch. */
  readonly remote: PartialSnapshot | undefined;
  /** Puts away the complaints, and declines what waits. */
  readonly dismiss: () => void;
  readonly openFiles: (files: readonly File[]) => void;
  readonly openExample: (example: Example) => void;
  /** Settles once the work is open, refused, or waiting. */
  readonly openRoute: (route: Route) => Promise<void>;
  /** Takes files as outputs that were observed elsewhere. */
  readonly observe: (files: readonly File[]) => void;
}

const NOTHING: Opening = { actions: [], complaints: [] };

async function readExample({ name, inputs, columns }: Example): Promise<Opening> {
  const file = { name, text: (await exampleText(name)) ?? "" };
  const actions: Action[] = [{ type: "open", file, origin: "example" }];
  if (inputs) {
    const held = heldFile(inputs, (await exampleText(inputs)) ?? "");
    actions.push({ type: "attach", files: [{ ...held, role: "tensors" }] });
  }
  if (columns) {
    actions.push({ type: "setColumns", columns, selected: null });
  }
  return { actions, complaints: [] };
}

/** What was pasted outside any field, as files. */
function pastedFiles({ target, clipboardData }: ClipboardEvent): File[] {
  if (!clipboardData || (target instanceof Element && target.closest("input, .cm-editor"))) {
    return [];
  }
  const text = clipboardData.getData("text/plain");
  const files = [...clipboardData.files];
  return files.length === 0 && text.trim() ? [new File([text], "pasted text")] : files;
}

/** `columns` are those of `work`, with its defaults filled in. */
export function useOpening(
  work: Work,
  columns: readonly Column[],
  dispatch: (action: Action) => void,
): Opener {
  const [latest, setLatest] = useState<Omit<Opening, "actions">>(NOTHING);
  const queue = useRef(Promise.resolve());

  /** In turn, so that a slow file cannot replace one that was opened after it. */
  function apply(read: () => Promise<Opening>): Promise<void> {
    queue.current = queue.current
      .then(read)
      .catch((error) => refusal(describeFailure(error)))
      .then(({ actions, ...rest }) => {
        setLatest(rest);
        actions.forEach(dispatch);
      });
    return queue.current;
  }
  const openFiles = (files: readonly File[]) =>
    apply(() => readDropped(files, work, columns, advisor));

  const paste = useEffectEvent((event: ClipboardEvent) => {
    const files = pastedFiles(event);
    if (files.length > 0) {
      openFiles(files);
    }
  });
  useEffect(() => {
    const listener = (event: ClipboardEvent) => paste(event);
    window.addEventListener("paste", listener);
    return () => window.removeEventListener("paste", listener);
  }, []);

  return {
    complaints: latest.complaints,
    remote: latest.remote,
    dismiss: () => setLatest(NOTHING),
    openFiles,
    openExample: (example) => apply(() => readExample(example)),
    openRoute: (route) =>
      apply(async () => (await import("../sharing/opening.ts")).openRoute(route, advisor)),
    observe: (files) => apply(() => readObserved(files, advisor)),
  };
}
