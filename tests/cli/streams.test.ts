import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { folderWith, PROGRAM } from "./harness.ts";

test.skipIf(!fs.existsSync("/dev/full")).each([[[]], [["--json"]], [["--help"]]])(
  "a full standard output gives one line and a failure, with %j",
  (options) => {
    const { path } = folderWith({ "f.ulp": "x = 1" });
    const full = fs.openSync("/dev/full", "w");
    const { status, stderr } = spawnSync(
      process.execPath,
      [PROGRAM, "run", path("f.ulp"), ...options],
      { stdio: ["ignore", full, "pipe"], encoding: "utf8" },
    );
    fs.closeSync(full);
    expect(stderr).toMatch(/^ulpscope: cannot write standard output: no space left on device\n$/);
    expect(status).toBe(2);
  },
);
