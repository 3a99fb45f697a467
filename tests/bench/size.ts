// The peak memory of the command line on a model that is larger than WebAssembly's memory.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { inRoot } from "../../tools/support/paths.js";
import { languageModel, writeModel } from "../fixtures/large-models.ts";
import { digits, type Row } from "./rows.ts";
import { inScratchFolder } from "./scratch.ts";

/** 1.55 billion parameters, of which the vocabulary matrix has 614 million. */
const SIZES = { vocabulary: 150_000, width: 4096, layers: 7, rows: 8 };

export const writeLargeModel = (folder: string) => writeModel(languageModel(SIZES), folder);

function peakRow(folder: string): Row {
  const [file, data] = writeLargeModel(folder);
  const watcher = ["--import", inRoot("tests/bench/peak.js")];
  const call = [process.execPath, ...watcher, inRoot("dist/cli/main.js"), "compare", file];
  // A child starts with its parent's peak memory, so a small shell stands between the two.
  const { status, stderr, output } = spawnSync("sh", ["-c", '"$@"; exit $?', "sh", ...call], {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  if (status !== 0) {
    throw new Error(stderr);
  }
  const { seconds, peakBytes } = JSON.parse(output[3] ?? "");
  const gigabytes = fs.statSync(data).size / 1e9;
  const billions = digits(gigabytes / 4);
  return {
    work: `\`compare\` on ${billions} billion parameters, ${SIZES.rows} rows: the process's peak memory`,
    measured: `a file of ${digits(gigabytes)} GB, in ${digits(seconds)} s`,
    figure: peakBytes / 1e6,
    target: { most: 1500 },
    unit: "MB",
  };
}

export async function* size(): AsyncGenerator<Row> {
  yield await inScratchFolder(peakRow);
}
