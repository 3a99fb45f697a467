// The core holds only the study used last, as it does the model, so nothing needs freeing.
import type { CompareRequest, Core, Guarded, HeldStudy, Source } from "#core";
import { unwrap } from "./boundary.ts";
import { Listeners } from "./listeners.ts";
import { compareRequest, studyRequest } from "./requests.ts";
import type { Study, StudyCompareOptions, StudyOptions } from "./types.ts";

type Task<Result> = (study: HeldStudy, request: CompareRequest) => Guarded<Result>;

export function studyKeeper(core: Core) {
  let held: { owner: object; source: Source; study: HeldStudy } | undefined;

  function drop(): void {
    held?.study.delete();
    held = undefined;
  }

  /** `sourceOf` gives another source if the model had to be read again. */
  function open(sourceOf: () => Source, options: StudyOptions, plans: readonly string[]): Study {
    const owner = {};

    function ask<Result>(task: Task<Result>, asked: StudyCompareOptions = {}): Result {
      const listeners = new Listeners();
      const request = compareRequest(asked, plans, listeners);
      const source = sourceOf();
      if (held?.owner !== owner || held.source !== source) {
        drop();
        held = { owner, source, study: unwrap(core.study(source, studyRequest(options))) };
      }
      return listeners.unwrap(task(held.study, request));
    }

    return {
      compare: (asked) => ask(core.compare, asked),
      runPlans: (asked) => ask(core.runPlans, asked),
      matchSums: (asked) => ask(core.matchSums, asked),
      runReference: (asked) => ask(core.runReference, asked),
    };
  }

  return { open, drop };
}
