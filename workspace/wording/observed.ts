import type { ObservedMatch } from "../../wasm/api/types.ts";

/** The core knows plans only by their numbers. This puts a name in place of that. */
export function describeMatch({ message, named }: ObservedMatch, names: readonly string[]): string {
  return named === null
    ? message
    : message.replace(`plan ${named + 1}`, (numbered) => names[named] ?? numbered);
}
