// Runs conformance cases through the built library, in one process.
// Usage: node tools/run-cases.js [--via artifact|stablehlo] FOLDER...
// A case is a folder with a model, expected.json and perhaps inputs. --via converts the model first.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

/**
 * @typedef {import("../wasm/api/types.ts").Tensor} Tensor
 * @typedef {{ dtype: Tensor["dtype"], shape: number[], bits: string[] }} WrittenTensor
 * @typedef {"bits" | "values" | { rtol: number, atol: number }} Closeness
 * @typedef {object} Expected
 * @property {WrittenTensor[]} [outputs]
 * @property {Closeness} compare
 * @property {string} [plan]
 * @property {string[]} [flags]
 * @property {{ node: number | null, why: string }} [error]
 * @property {unknown} [checks]
 */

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
function toDoubles(tensor) {
  return new Float64Array(engine.cast(tensor, "float64").tensor.data.slice().buffer);
}

/**
 * @param {Tensor} got
 * @param {WrittenTensor} want
 * @param {Closeness} closeness
 */
function checkOutput(got, { dtype, shape, bits }, closeness) {
  assert.equal(engine.typeName(got.dtype), engine.typeName(dtype));
  assert.deepEqual(got.shape, shape);
  const words = engine.words(got);
  assert.equal(words.length, bits.length);
  const isFloat = typeof dtype === "string" ? dtype !== "bool" : dtype.kind === "binary";
  const hasLeeway = isFloat && closeness !== "bits";
  const [values, wanted] = hasLeeway ? [got, engine.tensor(dtype, shape, bits)].map(toDoubles) : [];
  for (const [index, word] of words.entries()) {
    const [x = 0, y = 0] = [values?.[index], wanted?.[index]];
    const isClose =
      typeof closeness === "object" &&
      Number.isFinite(y) &&
      Math.abs(x - y) <= closeness.atol + closeness.rtol * Math.abs(y);
    const isExcused = hasLeeway && (isClose || (Number.isNaN(x) && Number.isNaN(y)));
    if (!isExcused && BigInt(word) !== BigInt(String(bits[index]))) {
      assert.fail(`element ${index} is ${word}, not ${bits[index]}`);
    }
  }
}

/**
 * @param {readonly import("../wasm/api/types.ts").Diagnostic[]} diagnostics
 * @param {NonNullable<Expected["error"]>} error
 */
function checkBlame(diagnostics, { node, why }) {
  const first = diagnostics.find(({ severity }) => severity === "error");
  assert.ok(first?.message, `not refused, although ${why}`);
  assert.ok(node === null || first.node === node, `blames node ${first.node}, not ${node}`);
}

/**
 * @param {string} folder
 * @param {"artifact" | "stablehlo" | undefined} via
 */
function runCase(folder, via) {
  const read = (/** @type {string} */ name) => ({
    path: name,
    bytes: fs.readFileSync(path.join(folder, name)),
  });
  const files = (/** @type {RegExp} */ pattern) =>
    fs
      .readdirSync(folder)
      .filter((name) => pattern.test(name))
      .map(read);
  /** @type {Expected} */
  const expected = JSON.parse(read("expected.json").bytes.toString());
  const [source] = files(/^model\.(json|onnx|mlir)$/);
  assert.ok(source, "there is no model");
  const inputs = files(/^inputs\.(json|npz)$/);
  const plan = expected.plan ?? "declared";

  let model = engine.load(source.bytes);
  if (model.externalFiles.length > 0) {
    model = engine.load(source.bytes, model.externalFiles.map(read));
  }
  if (expected.error) {
    const failsOnlyToRun = path.basename(folder).startsWith("run-");
    assert.equal(model.status !== "invalid", failsOnlyToRun, `the model is ${model.status}`);
    if (!failsOnlyToRun) {
      checkBlame(model.diagnostics, expected.error);
    }
    const outcome = model.run({ inputs, plan });
    return checkBlame(outcome.ok ? [] : outcome.diagnostics, expected.error);
  }
  if (via) {
    model = engine.load(accepted(model.convert({ inputs, plan: "declared", to: via })).text);
  }
  if (expected.checks) {
    return assert.notEqual(model.status, "invalid", model.diagnostics[0]?.message);
  }
  assert.ok(expected.outputs, "this kind of case needs the command line");
  const { outputs, flags } = accepted(model.run({ inputs, plan }));
  assert.equal(outputs.length, expected.outputs.length);
  for (const [index, want] of expected.outputs.entries()) {
    checkOutput(/** @type {Tensor} */ (outputs[index]), want, expected.compare);
  }
  if (expected.flags) {
    assert.deepEqual(flags.toSorted(), expected.flags.toSorted());
  }
}

const { values, positionals } = parseArgs({
  options: { via: { type: "string" } },
  allowPositionals: true,
});
const { via } = values;
assert.ok(via === undefined || via === "artifact" || via === "stablehlo", `no format is ${via}`);
const cases = positionals.flatMap((top) =>
  fs
    .readdirSync(top, { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(file) === "expected.json")
    .map((file) => path.join(top, path.dirname(file))),
);
let failed = 0;
for (const folder of cases) {
  try {
    runCase(folder, via);
  } catch (error) {
    failed += 1;
    console.log(`FAIL ${folder}: ${error instanceof Error ? error.message : error}`);
  }
}
console.log(`cases${via ? ` via ${via}` : ""}: ${cases.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 || cases.length === 0 ? 1 : 0;
