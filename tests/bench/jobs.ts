// The jobs that users run. A time of the command line is that of a new process, to its exit.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { inRoot } from "../../tools/support/paths.js";
import type { Engine, Input } from "../../wasm/api/types.ts";
import { feedForward, loudConvolutions } from "./networks.ts";
import { peerRun } from "./peer.ts";
import { type Row, timeRow } from "./rows.ts";
import { accepted } from "./runs.ts";
import { inScratchFolder } from "./scratch.ts";
import { bestOf, race } from "./timing.ts";
import { float32Tensor, layers, normalValues } from "./workloads.ts";

/** Gives the work a way to call the command line beside these files. */
function withFiles<Result>(
  files: Record<string, Uint8Array>,
  work: (command: (line: string) => () => unknown) => Promise<Result>,
): Promise<Result> {
  return inScratchFolder((cwd) => {
    for (const [name, content] of Object.entries(files)) {
      fs.writeFileSync(path.join(cwd, name), content);
    }
    return work((line) => () => {
      const call = [inRoot("dist/cli/main.js"), ...line.split(" ")];
      execFileSync(process.execPath, call, { cwd, stdio: ["ignore", "ignore", "pipe"] });
    });
  });
}

export async function* verdicts(): AsyncGenerator<Row> {
  const [blocks, width, rows] = [18, 768, 128];
  const file = feedForward(blocks, width, rows);
  const input = { ...float32Tensor([rows, width], normalValues(rows * width, 1)), name: "x0" };
  const theirs = await peerRun(file, [input]);
  const times = await withFiles({ "model.onnx": file }, (command) =>
    bestOf(3, command("compare model.onnx"), theirs),
  );
  yield timeRow(`default \`compare\` on ${blocks} blocks, ${rows} rows / one run`, ...times, 8);
}

/** Both times are of one call, which tells when it has its verdicts. */
export function causesOf(engine: Engine, name: string, file: Uint8Array, inputs?: Input[]): Row[] {
  const model = engine.load(file);
  const turns = Array.from({ length: 2 }, () => {
    const start = performance.now();
    let judged: number | undefined;
    function onPartial() {
      judged ??= performance.now();
    }
    const { plans } = accepted(model.compare({ inputs, measureNodes: false, onPartial }));
    const end = performance.now();
    const causes = plans.filter(({ cause }) => cause).length;
    return { causes, before: (judged ?? end) - start, after: end - (judged ?? end) };
  });
  const least = (part: "before" | "after") => Math.min(...turns.map((turn) => turn[part])) / 1000;
  const work = `${name}: naming the causes / the verdicts`;
  return turns[0]?.causes ? [timeRow(work, least("after"), least("before"), 1)] : [];
}

/** The same for whole commands, where the columns' searches have a thread each. */
export async function commandCauses(name: string, files: Record<string, Uint8Array>): Promise<Row> {
  const line = `compare model.onnx${"inputs.npz" in files ? " --inputs inputs.npz" : ""}`;
  const [whole, verdictsAlone] = await withFiles(files, (command) =>
    bestOf(3, command(line), command(`${line} --no-causes`)),
  );
  const work = `${name}: the same on the command line, from process start`;
  return timeRow(work, whole - verdictsAlone, verdictsAlone, 1);
}

export async function* causes(engine: Engine): AsyncGenerator<Row> {
  const [name, file] = ["12 convolutions", loudConvolutions()];
  yield* causesOf(engine, name, file);
  yield await commandCauses(name, { "model.onnx": file });
}

export async function* samples(engine: Engine): AsyncGenerator<Row> {
  const [count, width] = [100, 256];
  const inputs = [float32Tensor([count, width], normalValues(count * width, 1))];
  // An engine holds one model at a time, so the two cannot take turns.
  async function timesFor(rows: number | string) {
    const model = engine.load(feedForward(2, width, rows));
    return race(
      () => accepted(model.run({ inputs })),
      () => accepted(model.compare({ inputs, measureNodes: false })),
      () => accepted(model.compare({ inputs })),
    );
  }
  const [fixed, open] = [await timesFor(1), await timesFor("rows")];
  for (const [place, job] of ["`run`", "verdicts", "`compare` with every node"].entries()) {
    const work = `${count} samples, ${job}: a batch fixed at 1 / an open axis`;
    yield timeRow(work, fixed[place] ?? 0, open[place] ?? 0, 2);
  }
}

export async function* tuning(): AsyncGenerator<Row> {
  const files = { "small.onnx": layers(25, 32), "large.onnx": layers(250, 32) };
  const tight = "--plan bfloat16,compute=float32 --max-error 1e-3";
  const times = await withFiles(files, (command) =>
    bestOf(2, command(`tune large.onnx ${tight}`), command(`tune small.onnx ${tight}`)),
  );
  yield timeRow("`tune` at a limit that keeps most nodes: 500 nodes / 50", ...times, 12);
}
