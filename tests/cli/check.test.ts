import { expect, test } from "vitest";
import { BAD_PRODUCT, NO_WEIGHTS, ROW_SUMS, withUnknownKind } from "../fixtures/artifacts.ts";
import { folderWith } from "./harness.ts";

test.each([
  { text: ROW_SUMS, status: "runnable", words: "runnable", exit: 0 },
  { text: NO_WEIGHTS, status: "valid", words: "valid but not runnable", exit: 0 },
  { text: BAD_PRODUCT, status: "invalid", words: "invalid", exit: 1 },
])("check says that a model is $words", ({ text, status, words, exit }) => {
  const folder = folderWith({ "model.json": text });
  expect(folder.callForJson("check", "model.json")).toMatchObject({ exit, ok: exit === 0, status });

  const result = folder.call("check", "model.json");
  expect(result.status).toBe(exit);
  expect(result.stdout).toContain(`model.json: ${words} (`);
  expect(result.stdout.includes("structure, shapes and types")).toBe(exit === 0);
});

test("a diagnostic shows its place, its source line and a caret", () => {
  const { stderr } = folderWith({ "model.json": BAD_PRODUCT }).call("check", "model.json");
  const [heading, source, carets] = stderr.split("\n");
  expect(heading).toMatch(/^model\.json:3:\d+: error at node 1: /);
  expect(source).toBe(`  3 | ${BAD_PRODUCT.split("\n")[2]}`);
  expect(carets).toMatch(/^ {4}\| +\^+$/);
  expect(stderr).toMatch(/expected: .+\n {2}found: .+/);
});

test.each([
  ["as it is", (text: string) => text],
  ["with CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["on one line after a byte-order mark", (text: string) => `\ufeff${text.replaceAll("\n", "")}`],
])("the carets underline the faulty value of a file saved %s", (_, save) => {
  const folder = folderWith({ "model.json": save(withUnknownKind("rellu")) });
  const [, source = "", carets = ""] = folder.call("check", "model.json").stderr.split("\n");
  expect(source.slice(carets.indexOf("^"), carets.length)).toBe('"rellu"');
});

test("control characters in a file do not reach the terminal", () => {
  const folder = folderWith({ "model.json": withUnknownKind("a\u001b[2J\u009b\u202eb") });
  const { stderr } = folder.call("check", "model.json");
  expect(stderr).toContain("error at node 1");
  expect(stderr.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
});
