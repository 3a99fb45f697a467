const SHORTEST_FOLD = 100;
/** A stretch that opens a bracket and holds nothing but numbers, words and more brackets. */
const NUMBERS = /[[<][\s\d,.+"xa-fA-F[\]-]+/g;

/** The insides of the long arrays of numbers in JSON or StableHLO text. */
export function weightRanges(text: string): { from: number; to: number }[] {
  return [...text.matchAll(NUMBERS)].flatMap(({ 0: run, index }) => {
    const end = run.startsWith("<") ? run.length : closingOf(run);
    return end > SHORTEST_FOLD ? [{ from: index + 1, to: index + end }] : [];
  });
}

/** The place of the bracket that matches the first, or 0. */
function closingOf(run: string): number {
  let depth = 0;
  for (let place = 0; place < run.length; place += 1) {
    depth += Number(run[place] === "[") - Number(run[place] === "]");
    if (depth === 0) {
      return place;
    }
  }
  return 0;
}
