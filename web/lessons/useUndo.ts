import { useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import { beginHistory, type Draft, type History, recorded, redone, undone } from "./history.ts";

type Direction = "undo" | "redo";

/** By the id of the work, so that a history outlasts "Try it" and a look at other work. */
const histories = new Map<number, History>();

/** The browser's Edit menu sends an input event, and no key. */
function directionOf(event: KeyboardEvent | InputEvent): Direction | undefined {
  if (event instanceof InputEvent) {
    return ({ historyUndo: "undo", historyRedo: "redo" } as const)[event.inputType];
  }
  if (!(event.ctrlKey || event.metaKey) || event.altKey) {
    return undefined;
  }
  return ({ z: event.shiftKey ? "redo" : "undo", y: "redo" } as const)[event.key.toLowerCase()];
}

/** Gives each of the two only while it has something to do. The usual keys do the same. */
export function useUndo(
  workId: number,
  { lesson, step }: Draft,
  onChange: (lesson: Lesson, step: number) => void,
): Partial<Record<Direction, () => void>> {
  const [history, setHistory] = useState(histories.get(workId) ?? beginHistory({ lesson, step }));
  useLayoutEffect(() => {
    setHistory((last) => recorded(last, { lesson, step }, Date.now()));
  }, [lesson, step]);
  useEffect(() => {
    histories.set(workId, history);
  }, [workId, history]);

  function moveTo(next: History) {
    setHistory(next);
    onChange({ ...next.present.lesson, panels: lesson.panels }, next.present.step);
  }
  const [lastDone, lastUndone] = [history.done.at(-1), history.undone.at(-1)];
  const moves = {
    undo: lastDone && (() => moveTo(undone(history))),
    redo: lastUndone && (() => moveTo(redone(history))),
  };

  const handle = useEffectEvent((event: KeyboardEvent | InputEvent) => {
    const direction = directionOf(event);
    const isIn = (part: string) => event.target instanceof Element && event.target.closest(part);
    // A dialog's fields hold nothing of the lesson yet.
    if (!direction || isIn(".popover, .sheet, .cm-panels")) {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    // Someone who is in one step's formula does not mean to change another step.
    const from = direction === "undo" ? lastDone?.after : lastUndone?.before;
    if (from?.step === step || !isIn(".cm-editor")) {
      moves[direction]?.();
    }
  });
  useEffect(() => {
    const controller = new AbortController();
    const options = { capture: true, signal: controller.signal };
    window.addEventListener("keydown", (event) => handle(event), options);
    window.addEventListener("beforeinput", (event) => handle(event), options);
    return () => controller.abort();
  }, []);

  return moves;
}
