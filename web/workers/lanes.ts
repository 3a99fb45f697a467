// Columns run side by side, each in a worker that holds a copy of the model.
import { elementCount } from "../../workspace/wording/shapes.ts";
import type { Report, Subject } from "./session.ts";

const WORKER_BYTES = 32 * 2 ** 20;
/** Reading a model holds up to this many copies of its files. */
const COPIES_OF_FILES = 4;
/** An element lies in the reference, in the column and in the column's shadow. */
const ELEMENT_BYTES = 24;
/** A run frees each value after its last use, so only a few are held at once. */
const LIVE_VALUES = 6;
/** Starting a worker costs about this much, so quicker work is left to the first. */
const HELP_AFTER_MILLISECONDS = 150;

/** A generous guess at what one worker needs, from sizes and shapes alone. */
export function bytesPerWorker(subject: Subject, { nodes }: Pick<Report, "nodes">): number {
  const total = (sizes: readonly number[]) => sizes.reduce((sum, size) => sum + size, 0);
  const files = [subject.binary, ...subject.drops.flat()].map((file) => file?.content.size ?? 0);
  const sizesOf = (isLeaf: boolean) =>
    nodes
      .filter(({ parents }) => (parents.length === 0) === isLeaf)
      .map(({ shape }) => elementCount(shape ?? []));
  const live = sizesOf(false)
    .toSorted((left, right) => right - left)
    .slice(0, LIVE_VALUES);
  return (
    WORKER_BYTES +
    COPIES_OF_FILES * (subject.source.length + total(files)) +
    ELEMENT_BYTES * (total(sizesOf(true)) + total(live))
  );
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
