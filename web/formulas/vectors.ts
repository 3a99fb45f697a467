import type { Section, Shown } from "../bench/useShown.ts";

function isVector({ shape }: Section): boolean {
  return shape.filter((extent) => extent > 1).length === 1;
}

/** The tensor that is looked at if it is a vector, and else the first vector in the table. */
export function plottedSection({ sections, output }: Shown): Section | undefined {
  const vectors = sections.filter(isVector);
  return vectors.find((section) => section.output === output) ?? vectors[0];
}
