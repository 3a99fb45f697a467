import { expect, test } from "vitest";
import { folderWith } from "./harness.ts";

const files = { "sum.ulp": "n = param(8, 1, 8192)\ns = sum(ones(n))\n" };

test("--set gives a parameter its value", () => {
  const answer = folderWith(files).callForJson(
    "run",
    "sum.ulp",
    "--set",
    "n=4096",
    "--plan",
    "fp16",
  );
  expect(answer).toMatchObject({ exit: 0, output_names: ["s"], outputs: [{ bits: ["0x6800"] }] });
});

test.each([
  ["n", 2],
  ["m=1", 2],
  ["n=many", 2],
  ["n=-1", 1],
])("check --set %s exits with %i", (setting, exit) => {
  expect(folderWith(files).callForJson("check", "sum.ulp", "--set", setting)).toMatchObject({
    exit,
  });
});
