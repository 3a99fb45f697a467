import { vi } from "vitest";
import { type Column, columnOf, type Parameters } from "../../web/state/columns.ts";
import { Connection } from "../../web/workers/connection.ts";
import { evaluate, type Job } from "../../web/workers/evaluate.ts";
import { createService } from "../../web/workers/service.ts";
import { engine } from "../api/results.ts";

/** The page's workers, with the real core in this thread. */
export function connect({ lanes = 1, budgetBytes = Infinity } = {}) {
  const service = createService(Promise.resolve(engine));
  const failure = new Promise<never>(() => {});
  const start = vi.fn(() => ({ service, failure, stop: () => {} }));
  const others = Array.from({ length: lanes - 1 }, () => new Connection(start));
  const workers = { runners: [new Connection(start), ...others] as const, budgetBytes };

  function finish(
    source: string,
    columns: readonly (Column | string)[],
    { parameters, ...changes }: Partial<Job> & { parameters?: Parameters } = {},
  ) {
    const job = {
      subject: {
        source,
        drops: [],
        dimensions: {},
        generate: [],
        seed: 0,
        scale: null,
        parameters,
      },
      columns: columns.map((column) => (typeof column === "string" ? columnOf(column) : column)),
      earlier: null,
      limit: null,
      observed: [],
      seeksCauses: true,
      watched: [],
      mayTakeLong: false,
      onProgress() {},
      onStep() {},
      ...changes,
    };
    return evaluate(workers, job, new AbortController().signal);
  }
  return { finish, start, service, run: vi.spyOn(service, "compare") };
}
