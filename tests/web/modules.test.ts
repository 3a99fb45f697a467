import { expect, test } from "vitest";
import { modulesOf, stretchesOf } from "../../web/bench/modules.ts";
import { drawingOf } from "../../web/graph/boxes.ts";
import { labelOf } from "../../web/graph/labels.ts";
import { engine } from "../api/results.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";

const BLOCKS = [0, 1, 2, 3, 4];

/** Each block multiplies by its own transposed weights, adds the mask, and is shaped like its input. */
const outline = engine.load(
  onnx({
    inputs: { x0: [1, 2], mask: [1, 2] },
    initializers: Object.fromEntries(
      BLOCKS.map((at) => [
        `w${at}`,
        tensor([
          [1, 2],
          [3, at],
        ]),
      ]),
    ),
    nodes: BLOCKS.flatMap((at) => [
      node(`t${at} = Transpose w${at}`, { name: `/body/h/${at}/up/Transpose` }),
      node(`p${at} = MatMul x${at} t${at}`, { name: `/body/h/${at}/up/MatMul` }),
      node(`s${at} = Shape x${at}`, { name: `/body/h/${at}/Shape` }),
      node(`m${at} = Add p${at} mask`, { name: `/body/h/${at}/Add` }),
      node(`x${at + 1} = Reshape m${at} s${at}`, { name: `/body/h/${at}/Reshape` }),
    ]),
  }),
);
const modules = modulesOf(outline.nodes, outline.inputs);

/** Each box as "title [weights] < what it reads". */
function drawn(open: readonly string[], revealed: readonly string[] = []): string[] {
  const isFolded = (scope: string) => !open.includes(scope);
  const { boxes, parents } = drawingOf(outline, modules, { isFolded, revealed });
  const labels = boxes.map((box) => labelOf(box, modules));
  return labels.map(({ title, weights }, place) => {
    const reads = parents[place]?.map((parent) => labels[parent]?.title).join(" ");
    return [title, weights && `[${weights}]`, reads && `< ${reads}`].filter(Boolean).join(" ");
  });
}

test("repeated blocks fold into one box, which counts their weights", () => {
  expect(drawn([])).toEqual(["x0", "mask", "h.0–4 [20 weights] < x0 mask"]);
});

test("an open block parts the series, and its weights and shapes stay inside their nodes", () => {
  expect(drawn(["body/h.2"]).slice(2)).toEqual([
    "h.0–1 [8 weights] < x0 mask",
    "up [2×2] < h.0–1",
    "Add < up mask",
    "Reshape < Add",
    "h.3–4 [8 weights] < Reshape mask",
  ]);
});

test("a weight that is asked for gets a box, with an edge to the node that uses it", () => {
  expect(drawn(["body/h.2"], ["w2"])).toEqual(expect.arrayContaining(["w2", "up < h.0–1 w2"]));
});

test("the axis goes by the blocks, and not by the module around them", () => {
  expect(stretchesOf(modules, modules.operations)).toEqual(
    BLOCKS.map((at) => ({ scope: `body/h.${at}`, start: 3 * at, end: 3 * at + 3 })),
  );
});
