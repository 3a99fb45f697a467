// One thread's share of a comparison. The main thread does the same work as the others.
import type {
  Comparison,
  Outcome,
  Progress,
  ReferenceRun,
  Study,
  StudyCompareOptions,
} from "../../wasm/api/types.ts";

export type Settings = Omit<StudyCompareOptions, "plans" | "onProgress" | "onPartial">;

/** What all the threads know. The two arrays are in shared memory. */
export interface Board {
  /** Each task is a run of consecutive plans. */
  readonly tasks: readonly (readonly string[])[];
  readonly settings: Settings;
  /** Its one element is the place of the next task that nobody has taken. */
  readonly next: Int32Array;
  /** By task, how far its runs have come, and then the search for its causes. */
  readonly done: Float64Array;
}

export interface ReferencePost {
  /** Undefined while it is still running. */
  peek(): Outcome<ReferenceRun> | undefined;
  wait(): Promise<Outcome<ReferenceRun>>;
}

/** With the place of its task. */
export type Part = readonly [task: number, outcome: Outcome<Comparison>];

/** A task's `done` goes from 0 to 1 as it runs, and from this on as its findings follow. */
export const FINDINGS = 1;

/**
 * Takes tasks until none is left. With no post, the thread runs the reference for itself, as it
 * must to measure nodes.
 */
export async function takeShare(
  study: Study,
  { tasks, settings, next, done }: Board,
  post: ReferencePost | null,
  onProgress = () => {},
): Promise<Part[]> {
  const parts: Part[] = [];
  const waiting: number[] = [];
  const listener = (task: number) => (progress: Progress) => {
    const { stage, done: share } = progress;
    done[task] = stage === "run" ? share : FINDINGS + (stage === "cause" ? share : 0);
    onProgress();
  };
  function judge(reference: Outcome<ReferenceRun> | undefined) {
    for (const task of waiting.splice(0)) {
      const options = { ...settings, plans: tasks[task], onProgress: listener(task) };
      const isRefused = reference?.ok === false;
      parts.push([
        task,
        isRefused ? reference : study.compare({ ...options, referenceRun: reference }),
      ]);
      done[task] = FINDINGS + 1;
    }
  }

  const take = () => Atomics.add(next, 0, 1);
  for (let task = take(); task < tasks.length; task = take()) {
    waiting.push(task);
    if (post && !post.peek()) {
      // A fault is met again in the comparison, which reports it.
      study.runPlans({ plans: tasks[task], keep: settings.keep, onProgress: listener(task) });
    }
    if (!post || post.peek()) {
      judge(post?.peek());
    }
  }
  judge(waiting.length > 0 ? await post?.wait() : undefined);
  return parts;
}
