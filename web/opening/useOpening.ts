import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Route } from "../../workspace/sharing/addresses.ts";
import type { Column } from "../state/columns.ts";
import { type Example, exampleText } from "../state/examples.ts";
import { heldFile } from "../state/files.ts";
import type { Action, Media, Work } from "../state/workbench.ts";
import { describeFailure } from "../workers/failures.ts";
import { advisor } from "./advisor.ts";
import { readAgain } from "./readAgain.ts";
import { readDropped } from "./readDropped.ts";
import { type Opening, readObserved, readReference, refusal, type Shelf } from "./readFiles.ts";
import { pasted, readPasted } from "./readPasted.ts";

export interface Opener extends Omit<Opening, "actions"> {
  /** Whether something is still being read, which may yet replace the work. */
  readonly isBusy: boolean;
  /** Takes the actions of one of the question's answers, or none. */
  readonly answer: (actions: readonly Action[]) => void;
  /** Puts away the complaints, and declines what waits. */
  readonly dismiss: () => void;
  readonly openFiles: (files: readonly File[] | Promise<readonly File[]>) => void;
  /** Opens another model of the `shelf`. */
  readonly switchModel: (path: string) => void;
  /** Makes the inputs again, from other text, files or settings. */
  readonly changeMedia: (change: Partial<Media>) => void;
  readonly openExample: (example: Example) => void;
  /** Settles once the work is open, refused, or waiting. */
  readonly openRoute: (route: Route) => Promise<void>;
  /** Takes files as outputs that were observed elsewhere. */
  readonly observe: (files: readonly File[]) => void;
  /** Takes files as the model to measure against. */
  readonly takeReference: (files: readonly File[]) => void;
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

/** `columns` are those of `work`, with its defaults filled in. */
export function useOpening(
  work: Work,
  columns: readonly Column[],
  dispatch: (action: Action) => void,
): Opener {
  const [latest, setLatest] = useState<Omit<Opening, "actions">>(NOTHING);
  const [waiting, setWaiting] = useState(0);
  const queue = useRef(Promise.resolve());
  /** Files that wait their turn are for the work that is open by then. */
  const open = useRef({ work, columns });
  useLayoutEffect(() => {
    open.current = { work, columns };
  });
  /** A question is about one work, and is not put while another is open. */
  const [askedAbout, setAskedAbout] = useState(work.id);
  /** It outlasts later drops for the work that came from it. */
  const [shelved, setShelved] = useState<{ workId: number; shelf: Shelf }>();

  /** In turn, so that a slow file cannot replace one that was opened after it. */
  function apply(read: (now: typeof open.current) => Promise<Opening>): Promise<void> {
    setWaiting((count) => count + 1);
    queue.current = queue.current
      .then(() => read(open.current))
      .catch((error) => refusal(describeFailure(error)))
      .then(({ actions, ...rest }) => {
        const opened = { at: Date.now(), path: rest.path };
        flushSync(() => dispatch({ type: "together", actions, opened }));
        setLatest(rest);
        setWaiting((count) => count - 1);
        setAskedAbout(open.current.work.id);
        if (rest.shelf) {
          setShelved({ workId: open.current.work.id, shelf: rest.shelf });
        }
      });
    return queue.current;
  }
  const openFiles = (given: readonly File[] | Promise<readonly File[]>) =>
    apply(async (now) => {
      const files = await given;
      const readAsNew = () => readDropped(files, now.work, now.columns, advisor);
      return (await readAgain(files, now.work, readAsNew)) ?? readAsNew();
    });

  function answer(actions: readonly Action[]) {
    setLatest({ ...latest, question: undefined });
    dispatch({ type: "together", actions });
  }

  const paste = useEffectEvent((event: ClipboardEvent) => {
    const { files, text } = pasted(event);
    if (files.length > 0) {
      openFiles(files);
    } else if (text.trim()) {
      apply((now) => readPasted(text, now.work, now.columns, advisor));
    }
  });
  useEffect(() => {
    const listener = (event: ClipboardEvent) => paste(event);
    window.addEventListener("paste", listener);
    return () => window.removeEventListener("paste", listener);
  }, []);

  return {
    ...latest,
    isBusy: waiting > 0,
    question: askedAbout === work.id ? latest.question : undefined,
    shelf: shelved?.workId === work.id ? shelved.shelf : undefined,
    answer,
    dismiss: () => setLatest(NOTHING),
    openFiles,
    switchModel: (path) =>
      apply((now) => readDropped(shelved?.shelf.files ?? [], now.work, now.columns, advisor, path)),
    changeMedia: (change) =>
      apply(async (now) => (await import("./readMedia.ts")).changeMedia(now.work, change, advisor)),
    openExample: (example) => apply(() => readExample(example)),
    openRoute: (route) =>
      apply(async () => (await import("./openRoute.ts")).openRoute(route, advisor)),
    observe: (files) => apply((now) => readObserved(files, now.work, advisor)),
    takeReference: (files) => apply(() => readReference(files, advisor)),
  };
}
