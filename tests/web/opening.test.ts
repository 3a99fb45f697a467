import { expect, test } from "vitest";
import { readFiles } from "../../web/opening/readFiles.ts";
import { ONE_TO_SIX, ROW_SUMS } from "../fixtures/artifacts.ts";

const model = new File([ROW_SUMS], "a.json");
const inputs = new File([ONE_TO_SIX], "b.json");
const binary = new File([Uint8Array.of(0x08, 0xff, 0xfe)], "c.onnx");

test("a model and its inputs are told apart by content, in any order", async () => {
  const other = new File(['{"outputs": []}'], "expected.json");
  expect(await readFiles([other, inputs, model])).toMatchObject({
    actions: [
      { type: "open", file: { name: "a.json" } },
      { type: "setInputs", inputs: { name: "b.json" } },
    ],
    complaints: [expect.stringContaining("expected.json was not opened")],
  });
});

test("a file that is not text changes nothing, and neither do the inputs beside it", async () => {
  const { actions, complaints } = await readFiles([binary, inputs]);
  expect(actions).toEqual([]);
  expect(complaints.join(" ")).toMatch(/c\.onnx was not opened.*b\.json was not opened/);
});

test("among several files, none is taken for the model on a guess", async () => {
  const { actions, complaints } = await readFiles([binary, new File(["MIT"], "LICENSE")]);
  expect(actions).toEqual([]);
  expect(complaints).toHaveLength(2);
});

test("a byte-order mark is not part of the source", async () => {
  const { actions } = await readFiles([new File(["\ufeff", ROW_SUMS], "a.json")]);
  expect(actions).toMatchObject([{ file: { text: ROW_SUMS } }]);
});
