// What the command line and the page both say about a device's sums.
import type { AlignedBlock, AlignedTerm } from "../../wasm/api/types.ts";
import { grouped } from "./counts.ts";

/** So many places are drawn below the last that is kept, and never more than `MOST_PLACES` in all. */
const PLACES_CUT = 12;
const MOST_PLACES = 48;

/** If one run takes no longer, devices are matched to observed outputs without being asked. */
export const BRIEF_MATCH_SECONDS = 0.05;

/** All rows have the same places, so their bits line up in a font of fixed width. */
export interface BlockLine {
  readonly role: AlignedTerm["role"];
  readonly label: string;
  readonly sign: string;
  readonly kept: string;
  /** What falls off. It ends in "…" if there is more than is drawn. */
  readonly cut: string;
  readonly value: string;
}

const ROLE_LABELS = { "running-sum": "so far", product: "", sum: "sum", result: "rounded" };

function labelOf({ role, factors }: AlignedTerm): string {
  return ROLE_LABELS[role] || factors.map(({ decimal }) => decimal).join(" × ");
}

export function blockLines({ rows }: AlignedBlock): BlockLine[] {
  const ends = rows.flatMap(({ leadingExponent: first, bits }) =>
    first === null ? [] : [{ first, last: first - bits.length + 1 }],
  );
  const cuts = rows.flatMap(({ bits, lastKept }) => (bits && lastKept !== null ? [lastKept] : []));
  const top = ends.length > 0 ? Math.max(...ends.map(({ first }) => first)) : 0;
  const least = Math.min(top, ...cuts, ...ends.map(({ last }) => last));
  const reach = cuts.length > 0 ? Math.min(...cuts) - PLACES_CUT : least;
  const width = Math.min(top - Math.max(least, reach) + 1, MOST_PLACES);
  return rows.map((row) => {
    const { role, bits, leadingExponent, lastKept, value } = row;
    const placed = " ".repeat(Math.min(top - (leadingExponent ?? top), width)) + bits;
    const drawn = placed.length > width ? `${placed.slice(0, width)}…` : placed.padEnd(width + 1);
    const split = lastKept === null ? drawn.length : Math.max(top - lastKept + 1, 0);
    const [kept, cut] = [drawn.slice(0, split), drawn.slice(split)];
    const sign = value < 0 ? "-" : " ";
    return { role, label: labelOf(row), sign, kept, cut, value: `${Number(value.toPrecision(9))}` };
  });
}

export function describeBlock({ device, rows, loss }: AlignedBlock): string {
  const terms = rows.flatMap(({ term }) => (term === null ? [] : [term]));
  const place = `terms ${grouped(terms[0] ?? 0)} to ${grouped(terms.at(-1) ?? 0)}`;
  if (loss === 0) {
    return `On the ${device}, no block loses anything. This one adds ${place}.`;
  }
  const way = rows.some(({ role }) => role === "sum")
    ? "They are lined up with the largest, and the bits right of the bar fall off."
    : "They are added in pairs, and each sum is rounded to float32.";
  const off = `${Number(Math.abs(loss).toPrecision(3))} too ${loss < 0 ? "low" : "high"}`;
  return `On the ${device}, the block of ${place} loses most: before any scale, it comes out ${off}. ${way}`;
}
