import { useEffect, useEffectEvent, useRef, useState } from "react";
import { describeCrash } from "../core/evaluate.ts";
import { recogniser } from "../core/workers.ts";
import type { Action, Work } from "../state/workbench.ts";
import type { Example } from "./examples.ts";
import { heldFile, type Opening, readFiles, readObserved } from "./readFiles.ts";

export interface Opener {
  readonly complaints: readonly string[];
  readonly dismiss: () => void;
  readonly openFiles: (files: readonly File[]) => void;
  readonly openExample: (example: Example) => void;
  /** Takes files as outputs that were observed elsewhere. */
  readonly observe: (files: readonly File[]) => void;
}

async function readExample({ name, model, inputs }: Example): Promise<Opening> {
  try {
    const file = { name, text: (await model()).default };
    const actions: Action[] = [{ type: "open", file, origin: "example" }];
    if (inputs) {
      const held = heldFile(name.replace(/\.\w+$/, ".inputs.json"), (await inputs()).default);
      actions.push({ type: "attach", files: [{ ...held, role: "tensors" }] });
    }
    return { actions, complaints: [] };
  } catch {
    return { actions: [], complaints: [`${name} could not be downloaded.`] };
  }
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

export function useOpening(work: Work, dispatch: (action: Action) => void): Opener {
  const [complaints, setComplaints] = useState<readonly string[]>([]);
  const queue = useRef(Promise.resolve());

  /** In turn, so that a slow file cannot replace one that was opened after it. */
  function apply(read: () => Promise<Opening>) {
    queue.current = queue.current.then(read).then(
      (opening) => {
        setComplaints(opening.complaints);
        opening.actions.forEach(dispatch);
      },
      (error) => setComplaints([describeCrash(error)]),
    );
  }
  const openFiles = (files: readonly File[]) => apply(() => readFiles(files, work, recogniser));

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
    complaints,
    dismiss: () => setComplaints([]),
    openFiles,
    openExample: (example) => apply(() => readExample(example)),
    observe: (files) => apply(() => readObserved(files, recogniser)),
  };
}
