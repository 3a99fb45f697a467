import { expect, test } from "vitest";
import { BAD_PRODUCT, ROW_SUM_WORDS, ROW_SUMS } from "../fixtures/artifacts.ts";
import { folderWith } from "./harness.ts";

const convert = ["convert", "model.json", "--to", "artifact", "-o", "saved.json"];

test("a model saved under a plan gives that plan's words as it is declared", () => {
  const folder = folderWith({ "model.json": ROW_SUMS });
  expect(folder.callForJson(...convert, "--plan", "bf16")).toMatchObject({ exit: 0, ok: true });
  expect(folder.list()).toEqual(["model.json", "saved.json"]);
  expect(folder.callForJson("run", "saved.json").outputs[0].bits).toEqual(ROW_SUM_WORDS.bfloat16);
});

test("a refused model leaves the output file as it was", () => {
  const folder = folderWith({ "model.json": BAD_PRODUCT, "saved.json": "earlier" });
  const answer = folder.callForJson(...convert);
  expect(answer).toMatchObject({ exit: 1, ok: false, diagnostics: [{ node: 1 }] });
  expect(folder.read("saved.json")).toBe("earlier");
});

test.each(["stablehlo", "tokens"])("a model saved as %s opens again, and has its outputs", (to) => {
  const folder = folderWith({ "model.json": ROW_SUMS });
  const saved = folder.callForJson("convert", "model.json", "--to", to, "-o", "saved");
  expect(saved).toMatchObject({ exit: 0, ok: true });
  const [{ dtype, shape }] = folder.callForJson("run", "model.json").outputs;
  expect(folder.callForJson("run", "saved").outputs).toMatchObject([{ dtype, shape }]);
});

test("a loop that depends on an input is saved only for a given value of it", () => {
  const folder = folderWith({
    "loop.mlir": `func.func @main(%n: tensor<i32>) -> tensor<i32> {
      %limit = stablehlo.constant dense<100> : tensor<i32>
      %r = stablehlo.while(%v = %n) : tensor<i32> cond {
        %c = stablehlo.compare LT, %v, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %c : tensor<i1>
      } do {
        %w = stablehlo.add %v, %v : tensor<i32>
        stablehlo.return %w : tensor<i32>
      }
      return %r : tensor<i32>
    }`,
    "three.csv": "3",
  });
  const save = ["convert", "loop.mlir", "--to", "stablehlo", "-o", "flat.mlir"];
  expect(folder.callForJson(...save)).toMatchObject({ exit: 1, diagnostics: [{ node: "%n" }] });
  expect(folder.callForJson(...save, "--inputs", "three.csv")).toMatchObject({ exit: 0 });
  const { outputs } = folder.callForJson("run", "flat.mlir", "--inputs", "three.csv");
  expect(Number(outputs[0].bits[0])).toBe(192);
});
