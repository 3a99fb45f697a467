import { expect, test } from "vitest";
import { engine } from "../api/results.ts";
import { ROW_SUMS } from "../fixtures/artifacts.ts";
import { folderWith } from "./harness.ts";

test.each([
  ["chek model.json", "Did you mean check?"],
  ["check", "missing required argument"],
  ["check absent.json", "cannot read absent.json: no such file"],
  ["run model.json --inputs absent.json", "cannot read absent.json"],
  ["run model.json --plan float17", "float17"],
  ["run model.json --seed 1.5", "whole number"],
  ["convert model.json --to pdf -o out", "artifact"],
  ["convert model.json --to artifact -o absent/out", "cannot write absent/out"],
  ["serve --port 70000", "65535"],
])("`%s` is a wrong call", (line, words) => {
  const folder = folderWith({ "model.json": ROW_SUMS });
  const message = expect.stringContaining(words);
  expect(folder.call(...line.split(" "))).toMatchObject({ status: 2, stdout: "", stderr: message });
  expect(folder.callForJson(...line.split(" "))).toMatchObject({
    exit: 2,
    ok: false,
    diagnostics: [{ severity: "error", code: "wrong-call", message }],
  });
});

test("help gives the core's default budget", () => {
  const { stdout } = folderWith({}).call("tune", "--help");
  expect(stdout).toContain(`(default: ${engine.load("y = 1").defaultBudget})`);
});

test("help lists the commands and succeeds", () => {
  const { status, stdout } = folderWith({}).call("--help");
  expect(status).toBe(0);
  expect(stdout).toMatch(/serve.*check.*run.*convert/s);
});
