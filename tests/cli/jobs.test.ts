import { expect, test } from "vitest";
import { inTurn, sideBySide, yielding } from "../../tools/support/jobs.js";
import { run } from "../../tools/support/programs.js";

const exitingWith = (status: number) => () =>
  run(process.execPath, ["--eval", `process.exit(${status})`]);

test("every job of the build that fails is reported, wherever it runs", async () => {
  let wentOn = false;
  const goOn = () => {
    wentOn = true;
  };
  const jobs = sideBySide(exitingWith(0), inTurn(exitingWith(3), goOn), yielding(exitingWith(4)));
  await expect(jobs()).rejects.toThrow(/status 3.*\n.*status 4/);
  expect(wentOn).toBe(false);
});
