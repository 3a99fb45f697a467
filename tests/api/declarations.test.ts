import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import createCore from "#core";
import { declarationsOf, type Type } from "./declarations.ts";
import { pythonDeclarationsOf } from "./python-declarations.ts";

test("the library declares the results that the core describes, or needs `npm run declarations`", async () => {
  const core = await createCore();
  const input = declarationsOf(core.answerTypes() as Record<string, Type>);
  const format = ["format", "--stdin-file-path=results.ts"];
  const formatted = execFileSync("node_modules/.bin/biome", format, { input, encoding: "utf8" });
  await expect(formatted).toMatchFileSnapshot("../../wasm/api/results.ts");
});

test("so does the Python package", async () => {
  const core = await createCore();
  const classes = pythonDeclarationsOf(core.answerTypes() as Record<string, Type>);
  await expect(classes).toMatchFileSnapshot("../../python/ulpscope/results.py");
});
