// What the WebAssembly module answers to the jobs on standard input, as conformance.py states them.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { createEngine } from "../../dist/api/index.js";

const engine = await createEngine();

function bitsOf({ dtype, shape, data }) {
  return [engine.typeName(dtype), shape, createHash("sha256").update(data).digest("hex")];
}

function answer(job) {
  const bytes = fs.readFileSync(job.model);
  let model = engine.load(bytes);
  if (model.externalFiles.length > 0) {
    const beside = (name) => fs.readFileSync(path.join(path.dirname(job.model), name));
    const data = model.externalFiles.map((name) => ({ path: name, bytes: beside(name) }));
    model = engine.load(bytes, data);
  }
  const inputs = job.inputs ? [{ path: job.inputs, bytes: fs.readFileSync(job.inputs) }] : [];
  const outcome =
    job.task === "run"
      ? model.run({ inputs, plan: job.plan })
      : model.compare({ inputs, plans: [job.plan], measureNodes: false });
  if (!outcome.ok) {
    return { diagnostics: outcome.diagnostics };
  }
  if (job.task === "run") {
    return { outputs: outcome.outputs.map(bitsOf), nodeFlags: outcome.nodeFlags };
  }
  const [{ outputs, verdict, cause, warnings }] = outcome.plans;
  return { outputs: outputs.map(({ tensor }) => bitsOf(tensor)), verdict, cause, warnings };
}

console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(answer)));
