import { expect, test } from "vitest";
import * as fixtures from "../fixtures/artifacts.ts";
import { model } from "../fixtures/damage.ts";
import { npy } from "../fixtures/tensors.ts";
import { folderWith } from "./harness.ts";

const files = {
  "sums.json": fixtures.ROW_SUMS,
  "bare.json": fixtures.ROW_SUMS_WITHOUT_ARGUMENTS,
  "inputs.json": fixtures.ONE_TO_SIX,
  "invalid.json": fixtures.BAD_PRODUCT,
  "no-weights.json": fixtures.NO_WEIGHTS,
  "log.json": fixtures.LOG_OF_TINY,
  "cut.json": fixtures.ONE_TO_SIX.slice(0, 30),
  "long.json": fixtures.counting(1032),
};

test.each(Object.entries(fixtures.ROW_SUM_WORDS))("run gives the words of %s", (plan, bits) => {
  expect(folderWith(files).callForJson("run", "sums.json", "--plan", plan)).toMatchObject({
    exit: 0,
    outputs: [{ shape: [2], bits }],
    flags: ["bfloat16", "float8_e4m3fn"].includes(plan) ? ["inexact"] : [],
  });
});

test("given inputs take the place of stored ones", () => {
  const answer = folderWith(files).callForJson("run", "sums.json", "--inputs", "inputs.json");
  expect(answer.outputs).toEqual([
    { dtype: "float32", shape: [2], bits: ["0x40c00000", "0x41700000"] },
  ]);
});

test.each([
  { args: ["sums.json"], source: "stored", words: "stored in the model" },
  { args: ["bare.json"], source: "random", words: "random (seed 0)" },
  { args: ["bare.json", "--inputs", "inputs.json"], source: "given", words: "from inputs.json" },
])("run says that its inputs are $source", ({ args, source, words }) => {
  const folder = folderWith(files);
  expect(folder.call("run", ...args).stdout).toContain(words);
  expect(folder.callForJson("run", ...args).input_source).toBe(source);
});

test("a refused run says what it ran on", () => {
  const { stderr } = folderWith(files).call("run", "log.json", "--plan", "float16");
  expect(stderr).toContain("ran on the arguments stored in it");
});

test("random inputs follow the seed", () => {
  const folder = folderWith(files);
  const draw = (seed: string) => folder.callForJson("run", "bare.json", "--seed", seed).outputs;
  expect(draw("1")).toEqual(draw("1"));
  expect(draw("1")).not.toEqual(draw("2"));
});

test("people see each word beside its decimal, and are told what is left out", () => {
  const folder = folderWith(files);
  expect(folder.call("run", "sums.json", "--plan", "BF16").stdout).toContain("[0]  0x4380  256\n");
  expect(folder.call("run", "long.json").stdout).toContain("and 1,000 more");
});

test.each([
  { args: ["invalid.json"], error: { node: 1, file: "invalid.json" } },
  { args: ["no-weights.json"], error: { node: 1, file: "no-weights.json" } },
  { args: ["log.json", "--plan", "float16"], error: { node: 1, file: "log.json" } },
  { args: ["sums.json", "--inputs", "cut.json"], error: { line: 1, file: "cut.json" } },
])("run $args is refused with status 1", ({ args, error }) => {
  const answer = folderWith(files).callForJson("run", ...args);
  expect(answer).toMatchObject({ exit: 1, ok: false });
  expect(answer.diagnostics[0]).toMatchObject({ severity: "error", ...error });
});

test("run writes the tensors of chosen nodes, which read back as inputs", () => {
  const folder = folderWith({
    "chain.onnx": model([2], ["square = Mul x x", "less = Neg square", "y = Exp less"]),
    "same.onnx": model([2], ["y = Identity x"]),
    "x.npy": npy([2, 3]),
  });
  const call = ["run", "chain.onnx", "--inputs", "x.npy", "--node", "square"];
  expect(folder.callForJson(...call, "--node", "less")).toMatchObject({
    output_names: ["square", "less"],
    outputs: [{ bits: ["0x40800000", "0x41100000"] }, { bits: ["0xc0800000", "0xc1100000"] }],
  });
  expect(folder.call(...call, "-o", "square.npz").stdout).toContain("Value of node square (Mul)");
  expect(folder.callForJson("run", "same.onnx", "--inputs", "x=square.npz").outputs).toMatchObject([
    { bits: ["0x40800000", "0x41100000"] },
  ]);
});
