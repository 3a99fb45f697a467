import type { Guarded } from "#core";
import { unwrap } from "./boundary.ts";

/**
 * An exception must not pass through the core, which would leak all that it holds. So it is caught,
 * the core is told to stop, and it is thrown again afterwards.
 */
export class Listeners {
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
