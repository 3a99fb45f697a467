// How time and memory grow with a model. Each figure comes from a new process.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { inRoot } from "../../tools/support/paths.js";
import type { Engine } from "../../wasm/api/types.ts";
import { megabytes, milliseconds, type Row, timeRow } from "./rows.ts";
import { accepted } from "./runs.ts";
import { layers } from "./workloads.ts";

interface Footprint {
  readonly seconds: number;
  /** Of the process, before the model is read and at its peak. */
  readonly idleBytes: number;
  readonly peakBytes: number;
  readonly areFinite: boolean;
}

function footprintOf(content: Uint8Array, task: "load" | "run"): Footprint {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ulpscope-bench-"));
  try {
    const file = path.join(folder, "model");
    fs.writeFileSync(file, content);
    const call = [process.execPath, inRoot("tests/bench/footprint.js"), file, task];
    // A child starts with its parent's peak memory, so a small shell stands between the two.
    const throughShell = ["-c", '"$@"; exit $?', "sh", ...call];
    return JSON.parse(execFileSync("sh", throughShell, { encoding: "utf8" }));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function* tenfold(work: string, small: Uint8Array, large: Uint8Array): Generator<Row> {
  const [before, after] = [footprintOf(small, "run"), footprintOf(large, "run")];
  yield timeRow(`${work}: load, check and run`, after.seconds, before.seconds, 12);
  const [less = 0, more = 0] = [before, after].map((each) => each.peakBytes - each.idleBytes);
  const measured = `${megabytes(more)} / ${megabytes(less)}`;
  const unit = "times the memory";
  yield { work: "the same", measured, figure: more / less, target: { most: 12 }, unit };
}

function loading(kind: string, content: Uint8Array): Row {
  const { peakBytes } = footprintOf(content, "load");
  return {
    work: `loading ${kind}: the process's peak memory / the file`,
    measured: `${megabytes(peakBytes)} / ${megabytes(content.length)}`,
    figure: peakBytes / content.length,
    target: { most: 4 },
    unit: "times the file",
  };
}

export function* scaling(engine: Engine): Generator<Row> {
  yield* tenfold("40,000 nodes / 4,000", layers(2000, 4), layers(20000, 4));
  const large = layers(4, 2500);
  yield* tenfold("100 MB of weights / 10 MB", layers(4, 791), large);
  yield loading("ONNX", large);
  const { text } = accepted(engine.load(layers(4, 980)).convert({ to: "artifact" }));
  yield loading("an artifact", Buffer.from(text));
}

/** For a model that the peer cannot run. */
export function largeRun(name: string, content: Uint8Array): Row {
  const { seconds, peakBytes, areFinite } = footprintOf(content, "run");
  return {
    work: `${name} on random inputs`,
    measured: `${milliseconds(seconds)}, outputs ${areFinite ? "finite" : "not finite"}`,
    figure: peakBytes / 1e6,
    target: { most: 1500 },
    unit: "MB",
  };
}
