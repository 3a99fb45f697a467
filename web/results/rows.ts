// The table's rows run through the elements of one tensor after another.
import { elementCount, positionText } from "../../workspace/wording/shapes.ts";
import type { Section, Shown } from "../bench/useShown.ts";
import type { Selection } from "../state/workbench.ts";

export interface Listed extends Section {
  /** Where the section holds only some elements of a tensor, in an order of its own. */
  readonly picked?: { readonly elements: readonly number[]; readonly from: Section };
}

export function countRows(sections: readonly Section[]): number {
  return sections.reduce((count, { shape }) => count + elementCount(shape), 0);
}

/** If the element is not listed, the first row of its tensor stands in. */
export function rowOf(shown: Shown, sections: readonly Listed[] = shown.sections): number {
  const { output, element } = shown;
  const picked = sections.find((section) => section.output === output)?.picked;
  const place = picked ? Math.max(0, picked.elements.indexOf(element)) : element;
  return countRows(sections.filter((section) => section.output < output)) + place;
}

export function locate(sections: readonly Listed[], row: number) {
  let element = row;
  for (const section of sections) {
    if (element < elementCount(section.shape)) {
      return { section, element };
    }
    element -= elementCount(section.shape);
  }
  return null;
}

export function selectionAt(sections: readonly Listed[], row: number): Partial<Selection> {
  const found = locate(sections, row);
  if (!found) {
    return {};
  }
  const { section, element } = found;
  return { output: section.output, element: section.picked?.elements[element] ?? element };
}

/** Such as "p[1, 2]". Where columns lay the elements out differently, they are only counted. */
export function labelOf({ name, shape, tensors, picked }: Listed, element: number): string {
  if (picked) {
    return labelOf(picked.from, picked.elements[element] ?? 0);
  }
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
