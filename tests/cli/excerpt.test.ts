import fc from "fast-check";
import { expect, test } from "vitest";
import { excerpt } from "../../cli/call/excerpt.ts";

test("a short line is shown whole", () => {
  expect(excerpt('{"id": 7}', 7, 8)).toEqual(['{"id": 7}', "       ^"]);
});

test("a fault at the end of the text still gets a caret", () => {
  expect(excerpt("[1,", 3, 3)).toEqual(["[1,", "   ^"]);
});

test("carets allow for wide characters, tabs and escaped controls", () => {
  expect(excerpt("\t重み\u0007 x", 5, 6)).toEqual(["  重み\\u0007 x", `${" ".repeat(13)}^`]);
});

test("a line of any length is cut to a window that holds the fault", () => {
  const length = fc.nat({ max: 400 });
  fc.assert(
    fc.property(length, length, (before, after) => {
      const line = `${"a".repeat(before)}FAULT${"b".repeat(after)}`;
      const [text, carets] = excerpt(line, before, before + 5);
      expect(text.slice(carets.indexOf("^"), carets.length)).toBe("FAULT");
      expect(text.length).toBeLessThan(110);
    }),
  );
});
