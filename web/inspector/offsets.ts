import type { Reading, WordReport } from "../workers/elements.ts";

/** Where a number lies on the line around `value`, whose farther neighbour is 1 away. */
export function offsetOf({ position }: Pick<Reading, "position">, value: WordReport): number {
  if (position === value.position || Number.isNaN(position)) {
    return position === value.position ? 0 : position;
  }
  const { below, above } = value;
  // No distance to an infinity can be drawn to scale, so what lies past the last number is halfway.
  const next = (position < value.position ? below : above)?.position ?? Number.NaN;
  const side = Math.sign(position - value.position);
  if (!Number.isFinite(value.position)) {
    return side * (position === next ? 1 : side * (position - next) > 0 ? 2 : 0.5);
  }
  if (position === next && !Number.isFinite(next)) {
    return side;
  }
  const gaps = [below, above].map((one) =>
    Math.abs((one?.position ?? Number.NaN) - value.position),
  );
  return (position - value.position) / Math.max(0, ...gaps.filter(Number.isFinite));
}
