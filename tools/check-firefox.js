// Opens each fixture's link in Chromium and in Firefox, and compares the words that they show.
// Each also drops a model, reads its cause, clicks the fix and shares the result.
// Usage: node tools/check-firefox.js
import assert from "node:assert/strict";
import fs from "node:fs";
import puppeteer from "puppeteer-core";
import { findChromium } from "./support/chromium.js";
import { inRoot } from "./support/paths.js";
import { findProgram } from "./support/programs.js";
import { withServer } from "./support/serving.js";

const PATIENCE = { timeout: 120_000 };

/** @type {[string, { fragment: string, words?: unknown[] }][]} */
const fixtures = ["links.json", "examples.json"]
  .map((name) => JSON.parse(fs.readFileSync(inRoot(`tests/fixtures/shared/${name}`), "utf8")))
  .flatMap(Object.entries)
  // A lesson hides its results, and a model at an address has no words.
  .filter(([name, { words }]) => words && !/lesson|other field/.test(name));

/**
 * @param {import("puppeteer-core").Page} page
 * @param {string} selector
 */
function click(page, selector) {
  return page.locator(selector).setTimeout(PATIENCE.timeout).click();
}

/**
 * The words in the table, once the first row has one in every column.
 * @param {import("puppeteer-core").Page} page
 * @param {number} columns
 */
async function readTable(page, columns) {
  await click(page, '[role="tab"]::-p-text(Values)');
  await click(page, ".segments ::-p-text(Bits)");
  const table = await page.waitForFunction(
    (count) => {
      const rows = [...document.querySelectorAll('[aria-label="Results"] tr:has(td button)')]
        .slice(0, 3)
        .map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent));
      const isWhole = (/** @type {string[]} */ row) =>
        row.length === count && row.every((word) => word.startsWith("0x"));
      return rows.length > 0 && rows.every(isWhole) && rows;
    },
    PATIENCE,
    columns,
  );
  return (await table.jsonValue()) || [];
}

/** @param {import("puppeteer-core").Page} page */
async function readLink(page) {
  await click(page, "header button::-p-text(Share)");
  const field = await page.waitForSelector('input[aria-label="Link"]', PATIENCE);
  return field?.evaluate((input) => input.value);
}

/** @param {import("puppeteer-core").Page} page */
async function followStory(page) {
  await page.waitForSelector("::-p-text(overflows float16)", PATIENCE);
  const field = await page.waitForSelector('header input[type="file"]');
  await field?.uploadFile(inRoot("examples/rmsnorm-outlier.json"));
  await page.waitForSelector('.box[data-role="cause"]::-p-text(squares)', PATIENCE);
  await click(page, "::-p-text(Find the cheapest fix)");
  await page.waitForSelector('[data-title="float16 + 2 nodes"] ::-p-text(within)', PATIENCE);
  await page.waitForSelector('.box[data-role="kept"]', PATIENCE);
  // The reference, the four usual columns, and the fix.
  return { name: "the story", table: await readTable(page, 6), link: await readLink(page) };
}

/**
 * @param {string} url
 * @param {import("puppeteer-core").LaunchOptions} options
 */
async function readAll(url, options) {
  const browser = await puppeteer.launch({
    ...options,
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    console.log(await browser.version());
    const first = await browser.newPage();
    await first.goto(url);
    const seen = [await followStory(first)];
    await first.close();
    for (const [name, { fragment, words = [] }] of fixtures) {
      const page = await browser.newPage();
      /** @type {unknown[]} */
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      await page.goto(url + fragment);
      const table = await readTable(page, 1 + words.length);
      seen.push({ name, table, link: await readLink(page) });
      assert.deepEqual(errors, []);
      await page.close();
    }
    return seen;
  } finally {
    await browser.close();
  }
}

const firefox = findProgram([process.env.ULPSCOPE_FIREFOX ?? "firefox-esr", "firefox"]);
assert.ok(
  firefox,
  "Install Firefox (on Debian: firefox-esr), or set ULPSCOPE_FIREFOX to its path.",
);

await withServer([inRoot("dist/cli/main.js"), "--port", "0"], {}, async (url) => {
  // Chromium does not start as root with its sandbox on.
  const args = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const inChromium = await readAll(url, { executablePath: findChromium(), args });
  const inFirefox = await readAll(url, { executablePath: firefox, browser: "firefox" });
  assert.deepEqual(inFirefox, inChromium);
  const count = inFirefox.flatMap(({ table }) => table).flat().length;
  console.log(
    `Both show the same ${count} words for ${fixtures.length} links and one fix, and share the same links.`,
  );
});
