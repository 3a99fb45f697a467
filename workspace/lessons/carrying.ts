// A fix holds a whole formula, and whole lists of parameters and columns. What it has merely taken
// over from the step before must follow that step's edits, or applying the fix would undo them.
import type { Lesson } from "./schema.ts";
import { type Setup, setupAt, withSetupAt } from "./steps.ts";

function sharedLength(left: readonly string[], right: readonly string[]): number {
  const place = left.findIndex((item, index) => item !== right[index]);
  return place < 0 ? left.length : place;
}

function placesOf(items: readonly string[], item: string | undefined): number[] {
  return [...items.keys()].filter((place) => items[place] === item);
}

/** Makes the edit from `old` to `edited` in `later` too, as far as that has the same items. */
function carriedItems(old: string[], edited: string[], later: string[]): string[] {
  const head = sharedLength(old, edited);
  const tail = sharedLength(old.slice(head).toReversed(), edited.slice(head).toReversed());
  const removed = old.length - head - tail;
  const added = edited.slice(head, edited.length - tail);
  /** The place in `later` of an item of `old`. */
  function counterpart(place: number): number | undefined {
    const [own, others] = [placesOf(old, old[place]), placesOf(later, old[place])];
    return own.length === others.length ? others[own.indexOf(place)] : undefined;
  }
  if (removed === 0) {
    const previous = head === 0 ? -1 : counterpart(head - 1);
    const place = previous === undefined ? counterpart(head) : previous + 1;
    return place === undefined ? later : later.toSpliced(place, 0, ...added);
  }
  const places = Array.from({ length: removed }, (_, offset) => counterpart(head + offset));
  if (removed === added.length) {
    return later.map((item, place) => added[places.indexOf(place)] ?? item);
  }
  const [first] = places;
  const isWhole = first !== undefined && places.every((place, offset) => place === first + offset);
  return isWhole ? later.toSpliced(first, removed, ...added) : later;
}

function carried(old: Setup, edited: Setup, later: Setup): Setup {
  const merged = (itemsOf: (setup: Setup) => string[]) =>
    carriedItems(itemsOf(old), itemsOf(edited), itemsOf(later));
  const isOwn = (name: string) => later.parameters[name] !== old.parameters[name];
  const parameters = [
    ...Object.entries(edited.parameters).filter(([name]) => !isOwn(name)),
    ...Object.entries(later.parameters).filter(([name]) => isOwn(name)),
  ];
  const columns = merged((setup) => setup.columns.map((column) => JSON.stringify(column)));
  return {
    formula: merged(({ formula }) => formula.split("\n")).join("\n"),
    parameters: Object.fromEntries(parameters),
    columns: [...new Set(columns)].map((column) => JSON.parse(column)),
  };
}

/** Sets one step, and carries the change through the later ones. */
export function withEditAt(lesson: Lesson, step: number, setup: Setup): Lesson {
  let changed = withSetupAt(lesson, step, setup);
  for (let next = step + 1; next <= lesson.fixes.length; next += 1) {
    const [old, edited] = [setupAt(lesson, next - 1), setupAt(changed, next - 1)];
    changed = withSetupAt(changed, next, carried(old, edited, setupAt(lesson, next)));
  }
  return changed;
}
