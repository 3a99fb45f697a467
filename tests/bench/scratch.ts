import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** The folder goes once the work is done. */
export async function inScratchFolder<Result>(
  work: (folder: string) => Result | Promise<Result>,
): Promise<Result> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ulpscope-bench-"));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
