import type { CompareRequest, Guarded, PlanRequest, TuneRequest } from "#core";
import { ArgumentError } from "./argument-error.ts";
import { checkedNatural, checkedText, unwrap } from "./boundary.ts";
import type { CompareOptions } from "./comparison.ts";
import { checkedInput, checkedList, inputRequest } from "./inputs.ts";
import type { TuneOptions } from "./tuning.ts";
import type { NodeName } from "./types.ts";

export function planRequest(plan: string, keep: readonly NodeName[] = []): PlanRequest {
  return { plan: checkedText(plan, "a plan"), keep: checkedList(keep, "keep").map(String) };
}

/**
 * An exception must not pass through the core, which would leak all that it holds. So it is caught,
 * the core is told to stop, and it is thrown again afterwards.
 */
class Listeners {
  #failure: { readonly error: unknown } | undefined;

  wrap<News>(
    listener?: (news: News) => unknown,
    goesOn: (answer: unknown) => boolean = () => true,
  ): ((news: News) => boolean) | undefined {
    return (
      listener &&
      ((news) => {
        try {
          return goesOn(listener(news));
        } catch (error) {
          this.#failure = { error };
          return false;
        }
      })
    );
  }

  unwrap<Value>(result: Guarded<Value>): Value {
    if (this.#failure) {
      throw this.#failure.error;
    }
    return unwrap(result);
  }
}

function checkedLimit(limit: number | undefined): number | undefined {
  if (limit !== undefined && !(typeof limit === "number" && limit >= 0)) {
    throw new ArgumentError(`the error limit must be a number from 0 up, not ${limit}`);
  }
  return limit;
}

export function tuneWith<Value>(
  tune: (request: TuneRequest) => Guarded<Value>,
  options: TuneOptions,
): Value {
  const { plan = "declared", keep, reference = "float64", maxError, budget = 1000 } = options;
  const listeners = new Listeners();
  const result = tune({
    ...inputRequest(options),
    ...planRequest(plan, keep),
    reference: planRequest(reference),
    maxError: checkedLimit(maxError),
    budget: checkedNatural(budget, "the budget", 2 ** 32 - 1),
    onProgress: listeners.wrap(options.onProgress, (answer) => answer !== false),
  });
  return listeners.unwrap(result);
}

export function compareWith<Value>(
  compare: (request: CompareRequest) => Guarded<Value>,
  options: CompareOptions & { readonly plans: readonly string[] },
): Value {
  const {
    plans,
    keep,
    reference = "float64",
    maxError,
    observed = [],
    findCauses = true,
  } = options;
  const listeners = new Listeners();
  const result = compare({
    ...inputRequest(options),
    plans: checkedList(plans, "plans").map((plan) => planRequest(plan, keep)),
    reference: planRequest(reference),
    maxError: checkedLimit(maxError),
    observed: checkedList(observed, "observed").map(checkedInput),
    findCauses: findCauses !== false,
    onProgress: listeners.wrap(options.onProgress),
    onPartial: listeners.wrap(options.onPartial),
  });
  return listeners.unwrap(result);
}
