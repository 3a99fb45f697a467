import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { inRoot } from "../../tools/support/paths.js";

export const PROGRAM = inRoot("dist/cli/main.js");

/** A folder with these files, in which the built command line is called as a user calls it. */
export function folderWith(files: Record<string, string | Uint8Array>) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "ulpscope-"));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), content);
  }
  const call = (...args: string[]) =>
    spawnSync(process.execPath, [PROGRAM, ...args], { cwd, encoding: "utf8" });
  return {
    call,
    callForJson(...args: string[]) {
      const { status, stdout } = call(...args, "--json");
      return { exit: status, ...JSON.parse(stdout) };
    },
    path: (name: string) => path.join(cwd, name),
    read: (name: string) => fs.readFileSync(path.join(cwd, name), "utf8"),
    list: () => fs.readdirSync(cwd).sort(),
  };
}
