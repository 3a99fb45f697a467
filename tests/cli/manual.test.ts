import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { inRoot } from "../../tools/support/paths.js";

const MANUAL = fs
  .readdirSync(inRoot("docs"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".md"))
  .map((file) => `docs/${file}`);

const read = (file: string) => fs.readFileSync(inRoot(file), "utf8");
const prose = (page: string) => read(page).replace(/^```.*?^```/gms, "");
const found = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, part = ""]) => part);

/** As GitHub makes them of headings. */
function anchorsOf(page: string): string[] {
  return found(prose(page), /^#+ (.+)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(page: string): string[] {
  return found(prose(page), /\]\((?!https?:)([^)]+)\)/g);
}

function resolves(page: string, link: string): boolean {
  const [file, anchor] = link.split("#");
  const target = file ? path.join(path.dirname(page), file) : page;
  return fs.existsSync(inRoot(target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(["README.md", "CHANGELOG.md", ...MANUAL])("the links of %s resolve", (page) => {
  expect(linksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test("the README leads to every page", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(MANUAL));
});

test("every diagnostic code is documented", () => {
  const codes = found(read("core/graph/codes.hpp"), /Code \w+\{"([\w-]+)"\}/g);
  const page = read("docs/reference/diagnostics.md");
  expect(codes).toContain("syntax");
  expect(codes.filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});
