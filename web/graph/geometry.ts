import type { Point } from "./layout.ts";
import type { Rectangle, Wire } from "./nesting.ts";

export const BOX_WIDTH = 132;

export interface Area {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export function touches(area: Area, first: Point, last: Point = first): boolean {
  return (
    Math.max(first.x, last.x) >= area.left &&
    Math.min(first.x, last.x) <= area.right &&
    Math.max(first.y, last.y) >= area.top &&
    Math.min(first.y, last.y) <= area.bottom
  );
}

export function centreOf({ left, top, width, height }: Rectangle): Point {
  return { x: left + width / 2, y: top + height / 2 };
}

/** A curve that is upright at each of its points. */
export function pathOf({ points }: Wire): string {
  return points
    .map(({ x, y }, index) => {
      const previous = points[index - 1];
      const middle = ((previous?.y ?? y) + y) / 2;
      return previous ? `C${previous.x} ${middle} ${x} ${middle} ${x} ${y}` : `M${x} ${y}`;
    })
    .join("");
}
