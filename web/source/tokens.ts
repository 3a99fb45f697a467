import type { StringStream } from "@codemirror/language";

/** Gives the style of the first pattern that matches. This is for colour only. */
export function tokenAt(patterns: readonly (readonly [RegExp, string | null])[]) {
  return (stream: StringStream): string | null => {
    const found = patterns.find(([pattern]) => stream.match(pattern));
    if (!found) {
      stream.next();
    }
    return found?.[1] ?? null;
  };
}
