// Exports the fix of each ONNX case, and holds the file to the case's limit in ONNX Runtime.
// Usage: node tools/check-onnx-export.js FOLDER...
// A case is a folder with model.onnx, inputs.npz in argument order, and an expected.json that has a plan and a fix.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as ort from "onnxruntime-web";

/**
 * @typedef {import("../wasm/api/types.ts").Tensor} Tensor
 * @typedef {{ plan: string, fix: { keep: string[], max_error: number } | null }} Expected
 */

ort.env.wasm.numThreads = 1;
ort.env.logLevel = "fatal";

/** @type {typeof import("../wasm/api/index.ts")} */
const { createEngine } = await import(new URL("../dist/api/index.js", import.meta.url).href);
const engine = await createEngine();

/**
 * @template Result
 * @param {import("../wasm/api/types.ts").Outcome<Result>} outcome
 */
function accepted(outcome) {
  assert.ok(outcome.ok, outcome.ok ? "" : `refused: ${outcome.diagnostics[0]?.message}`);
  return outcome;
}

/** @param {Tensor} tensor */
function forPeer({ dtype, shape, data }) {
  const { buffer } = data.slice();
  switch (engine.typeName(dtype)) {
    case "float32":
      return new ort.Tensor("float32", new Float32Array(buffer), shape);
    case "int64":
      return new ort.Tensor("int64", new BigInt64Array(buffer), shape);
    case "bool":
      return new ort.Tensor("bool", new Uint8Array(buffer), shape);
    default:
      throw new Error(`no case had an input of ${engine.typeName(dtype)} yet`);
  }
}

/**
 * @param {Uint8Array} model
 * @param {Uint8Array} inputs
 * @returns {Promise<Tensor[]>}
 */
async function runInPeer(model, inputs) {
  const { tensors } = accepted(engine.readTensors(inputs));
  const session = await ort.InferenceSession.create(model, { logSeverityLevel: 4 });
  const feeds = Object.fromEntries(
    tensors.map((tensor, place) => [session.inputNames[place], forPeer(tensor)]),
  );
  const outputs = await session.run(feeds);
  await session.release();
  return Object.values(outputs).map(({ dims, data }) => ({
    dtype: "float32",
    shape: dims,
    data: new Uint8Array(Float32Array.from(/** @type {Float32Array} */ (data)).buffer),
  }));
}

/**
 * @param {string} folder
 * @param {Expected} expected
 */
async function checkCase(folder, { plan: given, fix }) {
  const model = engine.load(fs.readFileSync(path.join(folder, "model.onnx")));
  const bytes = fs.readFileSync(path.join(folder, "inputs.npz"));
  const inputs = [{ path: "inputs.npz", bytes }];
  // No runtime rounds each step inside a node.
  const plan = given.includes("compute=") ? given : `${given},compute=float32`;
  const [file] = accepted(model.exportOnnx({ inputs, plan, keep: fix?.keep })).files;
  assert.ok(file?.bytes instanceof Uint8Array && fix);
  const types = engine.load(file.bytes).nodes.map(({ typeName }) => typeName);
  if (types.includes("bfloat16")) {
    return "confirmed, but ONNX Runtime has no bfloat16 kernels for a CPU";
  }
  const reference = accepted(model.run({ inputs, plan: "float64" })).outputs;
  const errors = (await runInPeer(file.bytes, bytes)).map(
    (output, place) =>
      engine.distance(output, /** @type {Tensor} */ (reference[place])).relativeError,
  );
  const worst = Math.max(...errors);
  assert.ok(worst <= fix.max_error, `the error is ${worst}, and the limit ${fix.max_error}`);
  return `error ${worst.toPrecision(2)}, within ${fix.max_error}`;
}

const folders = process.argv
  .slice(2)
  .flatMap((top) => fs.readdirSync(top).map((name) => path.join(top, name)))
  .filter((folder) => fs.existsSync(path.join(folder, "model.onnx")));
assert.ok(folders.length > 0, "there is no case in these folders");
for (const folder of folders) {
  /** @type {Expected} */
  const expected = JSON.parse(fs.readFileSync(path.join(folder, "expected.json"), "utf8"));
  try {
    if (expected.fix) {
      console.log(`${path.basename(folder)}: ${await checkCase(folder, expected)}`);
    }
  } catch (error) {
    process.exitCode = 1;
    console.log(`FAIL ${folder}: ${error instanceof Error ? error.message : error}`);
  }
}
