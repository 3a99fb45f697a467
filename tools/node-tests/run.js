// Runs ONNX's own node tests through the built library, and counts them.
// Usage: node tools/node-tests/run.js [--onnx RELEASE]... [--plan PLAN] [--via FORMAT] [PATTERN]
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { cachedTests } from "./cache.js";

/**
 * @typedef {import("../../wasm/api/types.ts").Tensor} Tensor
 * @typedef {{ type: string, shape: number[] }} OutputType
 * @typedef {object} Test
 * @property {string} name
 * @property {string} [exclusion] Why it does not count. Such a test has no further fields.
 * @property {string[]} inputs
 * @property {OutputType[]} outputs
 * @property {number} rtol
 * @property {number} atol
 * @typedef {{ result: "passed" | "refused" | "wrong", why?: string | undefined }} Judgement
 */

const RELEASES = /** @type {const} */ (["1.21.0", "1.24.0"]);
/** Two units in the last place. */
const LEAST_TOLERANCES = new Map([
  ["bfloat16", 2 ** -6],
  ["float16", 2 ** -9],
]);
const LEAST_SHARE = 0.95;
const INT64 = /** @type {const} */ ({ kind: "integer", signed: true, width: 64 });

const { values: options, positionals } = parseArgs({
  options: {
    onnx: { type: "string", multiple: true, default: [...RELEASES] },
    plan: { type: "string" },
    via: { type: "string" },
  },
  allowPositionals: true,
});
const via = /** @type {"artifact" | "stablehlo" | undefined} */ (options.via);
const pattern = new RegExp(positionals.join("|"), "i");

/** @type {typeof import("../../wasm/api/index.ts")} */
const { createEngine } = await import(new URL("../../dist/api/index.js", import.meta.url).href);
const engine = await createEngine();

/**
 * As ONNX's own runner judges, but that integers must be equal, and float16 is held like bfloat16.
 * @param {Test} test
 * @param {Tensor} got
 * @param {OutputType} wanted
 * @param {Uint8Array} bytes The wanted values.
 */
function findDifference({ rtol, atol }, got, { type: name, shape }, bytes) {
  const type = name === "float8_e8m0fnu" ? "e8m1" : name;
  const [gotType, wantedType] = [
    `${engine.typeName(got.dtype)}[${got.shape}]`,
    `${type}[${shape}]`,
  ];
  if (gotType !== wantedType) {
    return `is ${gotType}, not ${wantedType}`;
  }
  const isFloat = name.includes("float");
  const read = (/** @type {Uint8Array} */ data) =>
    new (isFloat ? Float64Array : BigInt64Array)(Uint8Array.from(data).buffer);
  const values = read(engine.cast(got, isFloat ? "float64" : INT64).tensor.data);
  const share = Math.max(rtol, LEAST_TOLERANCES.get(type) ?? 0);
  for (const [index, y] of read(bytes).entries()) {
    const x = values[index];
    const isClose =
      typeof y === "number" &&
      Number.isFinite(y) &&
      Math.abs(Number(x) - y) <= atol + share * Math.abs(y);
    if (!isClose && !Object.is(x, y)) {
      return `has ${x} at ${index}, not ${y}`;
    }
  }
  return undefined;
}

/**
 * @param {string} folder
 * @param {Test} test
 * @returns {Judgement}
 */
function judge(folder, test) {
  const read = (/** @type {string} */ file) => fs.readFileSync(path.join(folder, test.name, file));
  const inputs = test.inputs.map((name, place) => {
    const file = `input_${place}.pb`;
    return { name, path: file, bytes: read(file) };
  });
  const model = engine.load(read("model.onnx"));
  const plan = options.plan ?? model.defaultPlan;
  const copy = via && model.convert({ inputs, plan, to: via });
  if (copy && !copy.ok) {
    return { result: "refused", why: copy.diagnostics[0]?.message };
  }
  const outcome = copy
    ? engine.load(copy.text).run({ inputs: inputs.map(asTensor), plan: "declared" })
    : model.run({ inputs, plan });
  if (!outcome.ok) {
    return { result: "refused", why: outcome.diagnostics[0]?.message };
  }
  for (const [place, wanted] of test.outputs.entries()) {
    const got = outcome.outputs[place];
    const why = got ? findDifference(test, got, wanted, read(`output_${place}.bin`)) : "is missing";
    if (why) {
      return { result: "wrong", why: `output ${place} ${why}` };
    }
  }
  return { result: "passed" };
}

/**
 * Without its name, since a converted model takes its inputs by order.
 * @param {{ bytes: Uint8Array }} file
 */
function asTensor({ bytes }) {
  const outcome = engine.readTensors(bytes);
  const [tensor] = outcome.ok ? outcome.tensors : [];
  return tensor ? { ...tensor, name: undefined } : { path: "input.pb", bytes };
}

/**
 * Releases of ONNX contradict each other on a few tests, and no program can pass both forms.
 * @param {string} folder
 * @param {Test} test
 * @param {string} other The folder of another release.
 */
function passesRivalOf(folder, test, other) {
  const rival = testsIn(other).find(({ name, exclusion }) => name === test.name && !exclusion);
  const isSame = (/** @type {string} */ file) =>
    fs
      .readFileSync(path.join(folder, test.name, file))
      .equals(fs.readFileSync(path.join(other, test.name, file)));
  const files = [
    ...test.inputs.map((_, place) => `input_${place}.pb`),
    ...test.outputs.map((_, place) => `output_${place}.bin`),
  ];
  return rival !== undefined && !files.every(isSame) && judge(other, rival).result === "passed";
}

/**
 * @param {string} folder
 * @returns {Test[]}
 */
function testsIn(folder) {
  return JSON.parse(fs.readFileSync(path.join(folder, "tests.json"), "utf8"));
}

/**
 * Whether none is wrong, and enough pass.
 * @param {string} release
 */
async function runRelease(release) {
  const folder = await cachedTests(release);
  const other = release === RELEASES[1] ? RELEASES[0] : RELEASES[1];
  const counts = { passed: 0, refused: 0, wrong: 0 };
  /** @type {Map<string, number>} */
  const exclusions = new Map();
  const leaveOut = (/** @type {string} */ reason) =>
    exclusions.set(reason, (exclusions.get(reason) ?? 0) + 1);
  for (const test of testsIn(folder).filter(({ name }) => pattern.test(name))) {
    if (test.exclusion) {
      leaveOut(test.exclusion);
      continue;
    }
    const { result, why } = judge(folder, test);
    if (result === "wrong" && passesRivalOf(folder, test, await cachedTests(other))) {
      console.log(`left out ${test.name}: it passes in the form that onnx ${other} has`);
      leaveOut(`another form in onnx ${other}`);
      continue;
    }
    counts[result] += 1;
    if (result !== "passed") {
      console.log(`${result} ${test.name}: ${why}`);
    }
  }
  const { passed, refused, wrong } = counts;
  const total = passed + refused + wrong;
  console.log(`onnx ${release}: ${passed} of ${total} passed, ${refused} refused, ${wrong} wrong`);
  for (const [reason, count] of exclusions) {
    console.log(`  left out for ${reason}: ${count}`);
  }
  return wrong === 0 && passed >= LEAST_SHARE * total;
}

for (const release of options.onnx) {
  if (!(await runRelease(release))) {
    process.exitCode = 1;
  }
}
