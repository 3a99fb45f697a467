// The table's rows run through the elements of one tensor after another.
import { elementCount, positionText } from "../../workspace/wording/shapes.ts";
import type { Section, Shown } from "../bench/useShown.ts";
import type { Selection } from "../state/workbench.ts";

export function countRows(sections: readonly Section[]): number {
  return sections.reduce((count, { shape }) => count + elementCount(shape), 0);
}

export function rowOf({ sections, output, element }: Shown): number {
  return countRows(sections.filter((section) => section.output < output)) + element;
}

export function locate(sections: readonly Section[], row: number) {
  let element = row;
  for (const section of sections) {
    if (element < elementCount(section.shape)) {
      return { section, element };
    }
    element -= elementCount(section.shape);
  }
  return null;
}

export function selectionAt(sections: readonly Section[], row: number): Partial<Selection> {
  const found = locate(sections, row);
  return found ? { output: found.section.output, element: found.element } : {};
}

/** Such as "p[1, 2]". Where columns lay the elements out differently, they are only counted. */
export function labelOf({ name, shape, tensors }: Section, element: number): string {
  const inner = String(shape.slice(1));
  if (tensors.some((tensor) => tensor && String(tensor.shape.slice(1)) !== inner)) {
    return `${name} #${element}`;
  }
  return name && shape.length === 0 ? name : `${name}${positionText(shape, element)}`;
}

export function longestLabel(sections: readonly Section[]): number {
  const last = (section: Section) => labelOf(section, Math.max(0, elementCount(section.shape) - 1));
  return Math.max(0, ...sections.map((section) => last(section).length));
}
