import fc from "fast-check";
import { expect, test } from "vitest";
import { nest, type Rectangle } from "../../web/graph/nesting.ts";

function overlap(one: Rectangle, other: Rectangle): boolean {
  return (
    Math.max(one.left, other.left) < Math.min(one.left + one.width, other.left + other.width) &&
    Math.max(one.top, other.top) < Math.min(one.top + one.height, other.top + other.height)
  );
}

function holds(outer: Rectangle, { left, top, width, height }: Rectangle): boolean {
  const isAcross = outer.left <= left && left + width <= outer.left + outer.width;
  return isAcross && outer.top <= top && top + height <= outer.top + outer.height;
}

test("in a graph of several bands, edges run down and no boxes overlap", () => {
  // 100 weights come first, and a chain then reads each in turn, with a skip at every step.
  const weights = Array.from({ length: 100 }, () => []);
  const chain = Array.from({ length: 200 }, (_, step) => [
    step >> 1,
    ...(step > 1 ? [99 + step, 98 + step] : []),
  ]);
  const parents = [...weights, ...chain];
  const { boxes, wires } = nest({ parents, heights: parents.map(() => 40), frames: [] });
  expect(wires).toHaveLength(chain.flat().length);
  expect(wires.filter(({ points }) => Number(points[0]?.y) >= Number(points.at(-1)?.y))).toEqual(
    [],
  );
  expect(
    boxes.filter((one) => boxes.some((other) => other !== one && overlap(one, other))),
  ).toEqual([]);
});

test("whatever the edges, a frame holds its own boxes and touches no other", () => {
  const path = fc.constantFrom([], ["a"], ["a", "a/x"], ["a", "a/y"], ["b"]);
  const box = fc.record({ path, reads: fc.array(fc.nat(), { maxLength: 3 }) });
  const property = fc.property(fc.array(box, { minLength: 1, maxLength: 12 }), (drawn) => {
    const parents = drawn.map(({ reads }, place) =>
      place > 0 ? [...new Set(reads.map((read) => read % place))] : [],
    );
    const paths = drawn.map((each): readonly string[] => each.path);
    const { boxes, frames } = nest({ parents, heights: parents.map(() => 40), frames: paths });
    expect(new Set(frames.map(({ scope }) => scope))).toEqual(new Set(paths.flat()));
    for (const frame of frames) {
      const isInside = paths.map((around) => around.includes(frame.scope));
      expect(boxes.map((each) => holds(frame, each))).toEqual(isInside);
      expect(boxes.map((each) => overlap(frame, each))).toEqual(isInside);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
