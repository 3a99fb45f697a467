import { expect, test } from "vitest";
import { npy } from "../fixtures/tensors.ts";
import { BYTES, branchingModel, SAMPLES } from "../fixtures/weight-formats.ts";
import { folderWith } from "./harness.ts";

const INPUTS = ["--inputs", "x.npy"];
const TUNE = ["tune", "model.onnx", ...INPUTS, "--weights", "int4,int8,float16"];
const folder = () => folderWith({ "model.onnx": branchingModel(), "x.npy": npy(SAMPLES) });

test("the tuned file meets the limit against the original", () => {
  const { call } = folder();
  const { status, stdout } = call(...TUNE, "--max-kl", "1e-3", "-o", "small.onnx");
  expect(status).toBe(0);
  expect(stdout).toMatch(/\nloud.weight +2,048 +2.176 kB +int8\nfaint.weight .* int4\n/);
  expect(stdout).toMatch(/on the 12 samples searched and .* on the 4 held back/);
  const against = ["--reference", "model.onnx", "--plan", "declared", "--max-kl", "1e-3"];
  expect(call("compare", "small.onnx", ...INPUTS, ...against).status).toBe(0);
});

test("a size takes the place of a limit, and the JSON has the plan and its bytes", () => {
  const { call } = folder();
  const answer = JSON.parse(call(...TUNE, "--max-size", "6.1kB", "--json").stdout);
  expect(answer).toMatchObject({ ok: true, weight_bytes: 3 * BYTES.int4 + BYTES.int8 });
  expect(JSON.parse(answer.plan).nodes).toContainEqual({
    name: "loud",
    plan: "declared,weights=int8,scale=channel",
  });
  expect(call(...TUNE, "--max-size", "1kB").status).toBe(1);
  expect(call(...TUNE, "--max-size", "small").status).toBe(2);
  expect(call("tune", "model.onnx", "--max-size", "6kB").stderr).toContain("needs --weights");
});

test("a format that ONNX lacks is refused before the search", () => {
  const formats = ["--weights", "int4,scale=group:64,zero_point,nf4"];
  const { stdout, stderr } = folder().call("tune", "model.onnx", ...formats, "-o", "small.onnx");
  expect(stderr).toContain("ONNX cannot express weights=nf4");
  expect(stdout).not.toContain("Weights take");
});
