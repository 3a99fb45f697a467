// Loads, checks and perhaps runs one model in a process of its own, and prints what that took.
import fs from "node:fs";

const [file = "", task] = process.argv.slice(2);
const { createEngine } = await import(new URL("../../dist/api/index.js", import.meta.url).href);
const engine = await createEngine();
const peakBytes = () => 1024 * process.resourceUsage().maxRSS;
const idleBytes = peakBytes();
const start = performance.now();

const model = engine.load(fs.readFileSync(file));
if (model.status !== "runnable") {
  throw new Error(model.diagnostics[0]?.message);
}
const run = task === "run" ? model.run() : { ok: true, outputs: [] };
if (!run.ok) {
  throw new Error(run.diagnostics[0]?.message);
}
const seconds = (performance.now() - start) / 1000;
let areFinite = true;
for (const output of run.outputs) {
  areFinite &&= engine.distance(output, output).finite;
}
console.log(JSON.stringify({ seconds, idleBytes, peakBytes: peakBytes(), areFinite }));
