import fs from "node:fs";
import { expect, test } from "vitest";
import { buildExamples } from "../../tools/examples/models.js";
import { inRoot } from "../../tools/support/paths.js";
import { folderWith } from "./harness.ts";

const examples = buildExamples();

test.each(Object.entries(examples))("%s is what `npm run examples` writes", (name, text) => {
  expect(fs.readFileSync(inRoot(`examples/${name}`), "utf8")).toBe(text);
});

const sound = Object.keys(examples).filter((name) => name !== "three-mistakes.json");

test.each(sound)("%s runs on its stored arguments", (name) => {
  const answer = folderWith(examples).callForJson("run", name);
  expect(answer).toMatchObject({ exit: 0, input_source: "stored" });
});

test("each of the three mistakes is reported once", () => {
  const { diagnostics } = folderWith(examples).callForJson("check", "three-mistakes.json");
  expect(diagnostics.map(({ node }: { node: number }) => node).sort()).toEqual([2, 3, 4]);
});

test("a float16 sum of ones stalls at 2,048", () => {
  const answer = folderWith(examples).callForJson("run", "stalled-sum.json", "--plan", "float16");
  expect(answer.outputs[0].bits).toEqual(["0x4900", "0x5640", "0x63d0", "0x6800"]);
});
