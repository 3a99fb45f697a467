import { expect, test } from "vitest";
import { BAD_PRODUCT, ROW_SUM_WORDS, ROW_SUMS } from "../fixtures/artifacts.ts";
import { folderWith } from "./harness.ts";

const convert = ["convert", "model.json", "--to", "artifact", "-o", "saved.json"];

test("a model saved under a plan gives that plan's words as it is declared", () => {
  const folder = folderWith({ "model.json": ROW_SUMS });
  expect(folder.callForJson(...convert, "--plan", "bf16")).toMatchObject({ exit: 0, ok: true });
  expect(folder.list()).toEqual(["model.json", "saved.json"]);
  expect(folder.callForJson("run", "saved.json").outputs[0].bits).toEqual(ROW_SUM_WORDS.bfloat16);
});

test("a refused model leaves the output file as it was", () => {
  const folder = folderWith({ "model.json": BAD_PRODUCT, "saved.json": "earlier" });
  const answer = folder.callForJson(...convert);
  expect(answer).toMatchObject({ exit: 1, ok: false, diagnostics: [{ node: 1 }] });
  expect(folder.read("saved.json")).toBe("earlier");
});
