// The peak memory of the command line on a model that is larger than WebAssembly's memory.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { inRoot } from "../../tools/support/paths.js";
import { languageModel, writeModel } from "../fixtures/large-models.ts";
import { digits, type Row } from "./rows.ts";

/** 1.55 billion parameters, of which the vocabulary matrix has 614 million. */
const SIZES = { vocabulary: 150_000, width: 4096, layers: 7, rows: 8 };

export function* size(): Generator<Row> {
  const model = languageModel(SIZES);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ulpscope-bench-"));
  try {
    const [file] = writeModel(model, folder);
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
    const billions = digits(model.data.length / 4e9);
    yield {
      work: `\`compare\` on ${billions} billion parameters, ${SIZES.rows} rows: the process's peak memory`,
      measured: `a file of ${digits(model.data.length / 1e9)} GB, in ${digits(seconds)} s`,
      figure: peakBytes / 1e6,
      target: { most: 1500 },
      unit: "MB",
    };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
