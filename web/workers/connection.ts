/** A started worker. */
export interface Link<Service> {
  readonly service: Service;
  /** Rejects if the worker fails outside any call. */
  readonly failure: Promise<never>;
  stop(): void;
}

/** Starting a worker costs about this much, so waiting that long for a stale call is no loss. */
const GRACE_MILLISECONDS = 300;

/** Makes calls one at a time, and replaces a worker that fails or is stuck in stale work. */
export class Connection<Service> {
  readonly #start: () => Link<Service>;
  #link: Link<Service> | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(start: () => Link<Service>) {
    this.#start = start;
  }

  get isStarted(): boolean {
    return this.#link !== undefined;
  }

  /** Once `signal` is aborted, the call rejects, and never delivers a result. */
  call<Result>(work: (service: Service) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const result = this.#queue.then(async () => {
      signal?.throwIfAborted();
      const value = await this.#attempt(work, signal);
      signal?.throwIfAborted();
      return value;
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Stops the worker once the calls so far are done. The next call starts another. */
  release(): void {
    this.#queue = this.#queue.then(() => {
      this.#link?.stop();
      this.#link = undefined;
    });
  }

  async #attempt<Result>(work: (service: Service) => Promise<Result>, signal?: AbortSignal) {
    this.#link ??= this.#start();
    const link = this.#link;
    const finished = new AbortController();
    const overdue = new Promise<never>((_, reject) => {
      const giveUp = () => setTimeout(() => reject(signal?.reason), GRACE_MILLISECONDS);
      signal?.addEventListener("abort", giveUp, { signal: finished.signal });
    });
    try {
      return await Promise.race([work(link.service), link.failure, overdue]);
    } catch (error) {
      // WebAssembly cannot be interrupted, and its memory cannot be trusted after a trap.
      link.stop();
      this.#link = undefined;
      throw error;
    } finally {
      finished.abort();
    }
  }
}
