// What the command line's `link` and Python's `show()` have in common.
import { expect, test } from "vitest";
import { ArgumentError } from "../../wasm/api/index.ts";
import { type Call, snapshotOfCall } from "../../workspace/sharing/calls.ts";

const file = (path: string) => ({ path, bytes: `bytes of ${path}` });

function snapshotOf(settings: Partial<Call<string>>) {
  return snapshotOfCall({
    model: [file("/home/me/model.onnx")],
    inputs: [],
    plans: [],
    prepared: { dimensions: [], assumedDimensions: [] },
    measures: {},
    ...settings,
  });
}

test("files lose their folders, but for external data, which goes by its model's word", () => {
  const { model, files = [] } = snapshotOf({
    model: [file("/home/me/model.onnx"), file("parts/weights")],
    inputs: [{ ...file("C:\\data\\x.npy"), name: "x" }],
    observed: [file("runs/y.npy")],
    referenceModel: [file("../original.onnx"), file("parts/exact")],
  });
  expect(model).toEqual({ name: "model.onnx", content: "bytes of /home/me/model.onnx" });
  expect(files.map(({ role, name, input }) => [role, name, input])).toEqual([
    ["data", "parts/weights", undefined],
    ["tensors", "x.npy", "x"],
    ["observed", "y.npy", undefined],
    ["reference", "original.onnx", undefined],
    ["reference-data", "parts/exact", undefined],
  ]);
});

test.each([
  ["0", 0],
  ["-1.50", -1.5],
  ["1E3", 1000],
  ["0.30000000000000004", 0.1 + 0.2],
  ["1.2345678901234568e-05", 0.000012345678901234568],
])("the parameter %s is held as it is", (decimal, value) => {
  expect(snapshotOf({ parameters: { n: decimal } }).parameters).toEqual({ n: value });
});

test.each(["1.00000000000000000001", "9007199254740993", "1e-400", "1.23e-323", "1e999", "inf"])(
  "the parameter %s is refused, since the page would show other bits",
  (decimal) => {
    expect(() => snapshotOf({ parameters: { n: decimal } })).toThrow("holds n as a float64");
  },
);

test("no plan but float64 can be the reference", () => {
  expect(snapshotOf({ reference: "float64" }).files).toEqual([]);
  expect(() => snapshotOf({ reference: "float32" })).toThrow(ArgumentError);
});
