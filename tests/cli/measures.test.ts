import { expect, test } from "vitest";
import { FEATURES, languageModel, outlierModel, scattered } from "../fixtures/measures.ts";
import { TOKENIZER } from "../fixtures/media.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { npy } from "../fixtures/tensors.ts";
import { folderWith } from "./harness.ts";

const CALL = ["model.onnx", "--inputs", "x.npy", "--plan", "declared,weights=int8"];
const folder = () => folderWith({ "model.onnx": outlierModel(), "x.npy": npy(FEATURES) });

test("a limit on the KL divergence sets the exit status", () => {
  const { call } = folder();
  expect(call("compare", ...CALL, "--max-kl", "10")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("within KL 10"),
  });
  expect(call("compare", ...CALL, "--max-kl", "1e-3", "--min-cosine", "-1").status).toBe(1);
  expect(
    call("compare", ...CALL, "--min-agreement", "99%", "--output-kind", "sound"),
  ).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("fits no output"),
  });
});

test("a limit or a kind that would have no effect is a usage error", () => {
  const { call, list } = folder();
  const exported = call("export", ...CALL, "--max-kl", "1e-9", "--to", "onnx", "-o", "out.onnx");
  expect(exported).toMatchObject({ status: 2, stderr: expect.stringContaining("tune -o") });
  expect(list()).not.toContain("out.onnx");
  expect(call("link", ...CALL, "--output-kind", "misspelt=scores")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no output called "misspelt"'),
  });
  expect(call("link", ...CALL, "--output-kind", "scores").status).toBe(0);
});

test("a language model's next tokens stand side by side", () => {
  const { call } = folderWith({ "model.onnx": languageModel(), "tokenizer.json": TOKENIZER });
  const { stdout } = call("compare", "model.onnx", "--text", "the cat sat", "--plan", "bf16");
  expect(stdout).toMatch(/logits \(scores\).* KL .* perplexity/);
  expect(stdout).toMatch(/the cat sat.*\n +reference +plan 1\n1 +(".+") +[\d.]+% +\1 +[\d.]+%/);
});

test("the ranking lists the layers, and then the modules", () => {
  const { status, stdout } = folder().call("sensitivity", ...CALL);
  expect(status).toBe(0);
  expect(stdout).toMatch(/KL divergence\nblocks.1.up +64 .* #{20}\n/);
  expect(stdout).toMatch(/\nblocks.1 +2 .* up\nblocks.0 +2/);
});

test("damage that is spread over the model is told once", () => {
  const nodes = Array.from({ length: 24 }, (_, place) =>
    node(`x${place + 1} = MatMul x${place} w${place}`),
  );
  const nearIdentity = (place: number) =>
    scattered(8 + place, 8, 0.05)
      .slice(0, 8)
      .map((row, y) => row.map((value, x) => value + Number(x === y)));
  const weights = nodes.map((_, place) => [`w${place}`, tensor(nearIdentity(place))]);
  const chain = onnx({ inputs: { x0: [12, 8] }, initializers: Object.fromEntries(weights), nodes });
  const { call } = folderWith({ "m.onnx": chain, "x.npy": npy(FEATURES) });
  const limit = ["--output-kind", "embeddings", "--min-cosine", "0.9999999"];
  const { stdout } = call("compare", "m.onnx", "--inputs", "x.npy", "--plan", "bf16", ...limit);
  expect(stdout).toContain("spread over the model");
  expect(stdout.match(/cosine similarity falls/g)).toHaveLength(1);
});
