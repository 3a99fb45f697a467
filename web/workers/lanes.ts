// Columns run side by side, each in a worker that holds a copy of the model.
import { bytesPerEngine } from "../../workspace/wording/memory.ts";
import type { Report, Subject } from "./session.ts";

/** Starting a worker costs about this much, so quicker work is left to the first. */
const HELP_AFTER_MILLISECONDS = 150;

export function bytesPerWorker(subject: Subject, { prepared }: Report): number {
  const files = [subject.binary, ...subject.drops.flat()].map((file) => file?.content.size ?? 0);
  const fileBytes = files.reduce((sum, size) => sum + size, subject.source.length);
  return bytesPerEngine(fileBytes, prepared?.effort);
}

/**
 * Does every task, in order, each on the first lane that is free. The first lane begins at once,
 * and so does any that has a worker. The others join only if tasks still wait a moment later.
 */
export async function share<Lane extends { readonly isStarted: boolean }, Task>(
  lanes: readonly Lane[],
  tasks: readonly Task[],
  perform: (task: Task, lane: Lane) => Promise<void>,
): Promise<void> {
  const waiting = [...tasks];
  let recruit = () => {};
  const recruited = new Promise<void>((resolve) => {
    recruit = resolve;
  });
  const timer = setTimeout(recruit, HELP_AFTER_MILLISECONDS);

  async function work(lane: Lane, place: number) {
    if (place > 0 && !lane.isStarted) {
      await recruited;
    }
    for (let task = waiting.shift(); task !== undefined; task = waiting.shift()) {
      await perform(task, lane);
    }
    recruit();
  }
  await Promise.all(lanes.map(work)).finally(() => clearTimeout(timer));
}
