import { expect, test } from "vitest";
import { BOX } from "../../web/graph/geometry.ts";
import { layOut } from "../../web/graph/layout.ts";

test("in a graph of several bands, edges run down and no boxes overlap", () => {
  // 100 weights come first, and a chain then reads each in turn, with a skip at every step.
  const weights = Array.from({ length: 100 }, () => []);
  const chain = Array.from({ length: 200 }, (_, step) => [
    step >> 1,
    ...(step > 1 ? [99 + step, 98 + step] : []),
  ]);
  const { centres, edges } = layOut([...weights, ...chain]);
  expect(edges).toHaveLength(chain.flat().length);
  expect(
    edges.filter(({ from, to }) => !(Number(centres[from]?.y) < Number(centres[to]?.y))),
  ).toEqual([]);
  const overlapping = centres.filter((one) =>
    centres.some(
      (other) =>
        other !== one &&
        Math.abs(one.x - other.x) < BOX.width &&
        Math.abs(one.y - other.y) < BOX.height,
    ),
  );
  expect(overlapping).toEqual([]);
});
