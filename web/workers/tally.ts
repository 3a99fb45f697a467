/** Adds up the progress of tasks that run side by side, and tells which are under way. */
export class Tally {
  readonly #weight: number;
  readonly #onProgress: (done: number) => void;
  readonly #onChange: (underWay: readonly string[]) => void;
  readonly #done = new Map<object, number>();
  readonly #underWay: string[] = [];

  /** `weight` is that of all the tasks together. */
  constructor(
    weight: number,
    onProgress: (done: number) => void,
    onChange: (underWay: readonly string[]) => void,
  ) {
    this.#weight = weight;
    this.#onProgress = onProgress;
    this.#onChange = onChange;
  }

  /** Does one task, which tells its own progress from 0 to 1. */
  async count(
    key: string,
    weight: number,
    task: (onProgress: (done: number) => void) => Promise<void>,
  ): Promise<void> {
    const advance = (done: number) => {
      // A call's news may come after its answer.
      this.#done.set(task, Math.max(this.#done.get(task) ?? 0, done * weight));
      this.#onProgress([...this.#done.values()].reduce((sum, part) => sum + part) / this.#weight);
    };
    this.#underWay.push(key);
    this.#onChange([...this.#underWay]);
    advance(0);
    await task(advance);
    advance(1);
    this.#underWay.splice(this.#underWay.indexOf(key), 1);
    if (this.#underWay.length > 0) {
      this.#onChange([...this.#underWay]);
    }
  }
}
