import { expect, test } from "vitest";
import { createEngine } from "../../wasm/api/index.ts";
import { readFiles } from "../../web/opening/readFiles.ts";
import { initialWorkbench } from "../../web/state/workbench.ts";
import { createService } from "../../web/workers/service.ts";
import { ONE_TO_SIX, ROW_SUMS } from "../fixtures/artifacts.ts";
import { weightedSum } from "../fixtures/onnx.ts";

const core = createService(createEngine());
const { work } = initialWorkbench({ name: "open.json", text: ROW_SUMS });
const drop = (...files: File[]) => readFiles(files, work, core);

const model = new File([ROW_SUMS], "a.json");
const inputs = new File([ONE_TO_SIX], "b.json");
const pickle = new File([Uint8Array.of(0x80, 4, 0x95)], "c.onnx");
const licence = new File(["MIT"], "LICENSE");

test("a model and its inputs are told apart by content, in any order", async () => {
  expect(await drop(licence, inputs, model)).toMatchObject({
    actions: [
      { type: "open", file: { name: "a.json" } },
      { type: "attach", files: [{ name: "b.json", role: "tensors" }] },
    ],
    complaints: [expect.stringContaining("LICENSE was not opened")],
  });
});

test("external data is known by its name, whatever it looks like", async () => {
  const onnx = new File([Uint8Array.from(weightedSum([3], "parts/w.bin"))], "m.onnx");
  const { actions } = await drop(new File(["1,2,3,4,5,6,7,8,"], "w.bin"), onnx);
  expect(actions).toMatchObject([{ type: "open" }, { files: [{ name: "w.bin", role: "data" }] }]);
});

test("a file of another kind changes nothing, and neither do the inputs beside it", async () => {
  const { actions, complaints } = await drop(pickle, inputs);
  expect(actions).toEqual([]);
  expect(complaints.join(" ")).toMatch(/c\.onnx was not opened.*pickle.*b\.json was not opened/);
});

test("among several files, none is taken for the model on a guess", async () => {
  const { actions, complaints } = await drop(pickle, licence);
  expect(actions).toEqual([]);
  expect(complaints).toHaveLength(2);
});

test("a byte-order mark is not part of the source", async () => {
  const { actions } = await drop(new File(["\ufeff", ROW_SUMS], "a.json"));
  expect(actions).toMatchObject([{ file: { text: ROW_SUMS } }]);
});
