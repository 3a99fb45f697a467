// Measures the built page in Chromium: the download before the first result, and the time from a
// keystroke in a lesson to the redrawn table.
import { readdir, readFile } from "node:fs/promises";
import { chromium } from "@playwright/test";
import { findChromium } from "../../tools/support/chromium.js";
import { inRoot } from "../../tools/support/paths.js";
import { withServer } from "../../tools/support/serving.js";

/** @import { Browser, Page } from "@playwright/test" */

/** Each is exact in every format. The first is typed only to warm the page up. */
const DIGITS = ["2", "3", "4", "1", "2", "3"];
const PAUSE_MILLISECONDS = 250;
const MOST_MILLISECONDS = 100;

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

/**
 * The bytes on the wire, with an empty cache, until the opening example's table has a number.
 * @param {Browser} browser
 * @param {string} address
 */
async function measureDownload(browser, address) {
  const context = await browser.newContext();
  /** @type {Promise<{ responseBodySize: number }>[]} */
  const sizes = [];
  context.on("request", (request) => sizes.push(request.sizes()));
  const page = await context.newPage();
  await page.goto(address);
  await page.locator("td [aria-pressed]", { hasText: /\d/ }).first().waitFor();
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size.responseBodySize, 0);
  await context.close();
  return bytes;
}

/**
 * From the key going down until a frame has been drawn with `digit` in the last row of every column.
 * @param {Page} page
 * @param {string} digit
 */
async function timeKeystroke(page, digit) {
  const watch = await page.evaluateHandle((wanted) => {
    let pressedAt = 0;
    addEventListener("keydown", ({ timeStamp }) => {
      pressedAt ||= timeStamp;
    });
    const elapsed = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        const cells = [...document.querySelectorAll(".values tbody tr:last-child td")];
        if (cells.length > 0 && cells.every(({ textContent }) => textContent === wanted)) {
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressedAt)));
        }
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    return { elapsed };
  }, digit);
  await page.keyboard.press(digit);
  return Number(await watch.evaluate(({ elapsed }) => elapsed));
}

/**
 * An output is added to the formula, and its value retyped. That runs the whole formula again.
 * @param {Page} page
 * @param {string[]} lines
 */
async function timeEdits(page, lines) {
  const isMarked = lines.some((line) => line.startsWith("output("));
  const result = isMarked ? "" : `${lines.at(-1)?.trim().split(" ")[0]}, `;
  const editor = page.getByRole("textbox", { name: "Model source" });
  await editor.press("ControlOrMeta+a");
  await page.keyboard.insertText([...lines, `output(${result}probe=1)`].join("\n"));
  await page.getByRole("rowheader", { name: "probe" }).waitFor();
  await editor.press("ControlOrMeta+End");
  await editor.press("ArrowLeft");
  const times = [];
  for (const digit of DIGITS) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.waitForTimeout(PAUSE_MILLISECONDS);
    times.push(await timeKeystroke(page, digit));
  }
  return median(times.slice(1));
}

/**
 * @param {Browser} browser
 * @param {string} address
 */
async function measureEdits(browser, address) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const edits = [];
  for (const file of (await readdir(inRoot("lessons"))).toSorted()) {
    const lesson = JSON.parse(await readFile(inRoot(`lessons/${file}`), "utf8"));
    const name = file.replace(/^\w+-|\.json$/g, "");
    await page.goto(`${address}#lesson/${name}`);
    await page.getByRole("article").getByRole("heading", { name: lesson.title }).waitFor();
    await page.getByRole("button", { name: "Just show me" }).click();
    let lines = lesson.formula;
    for (const [step, { formula }] of [lesson, ...lesson.fixes].entries()) {
      if (step > 0) {
        await page.getByRole("button", { name: "Apply the fix" }).click();
      }
      lines = formula ?? lines;
      edits.push({ lesson: name, step, milliseconds: await timeEdits(page, lines) });
    }
  }
  return edits;
}

/** @param {{ lesson: string, step: number, milliseconds: number }[]} edits */
function editRows(edits) {
  const times = edits.map(({ milliseconds }) => milliseconds);
  const slowest = edits.reduce((a, b) => (b.milliseconds > a.milliseconds ? b : a));
  const target = { most: MOST_MILLISECONDS };
  const within = times.filter((time) => time <= target.most).length;
  return [
    {
      work: "an edit in a lesson to the redrawn result, the median step",
      measured: `${within} of ${edits.length} steps meet the target`,
      figure: median(times),
      target,
      unit: "ms",
    },
    {
      work: "the same, the slowest step",
      measured: `\`${slowest.lesson}\`, step ${slowest.step}`,
      figure: slowest.milliseconds,
      target,
      unit: "ms",
    },
  ];
}

/** Needs a build in `dist/`, with its compressed copies. */
export async function* playground() {
  const call = [inRoot("dist/cli/main.js"), "serve", "--port", "0"];
  yield* await withServer(call, {}, async (address) => {
    const browser = await chromium.launch({ executablePath: findChromium() });
    try {
      const download = {
        work: "download before the first result",
        measured: "Brotli, from `ulpscope serve`",
        figure: (await measureDownload(browser, address)) / 1e6,
        target: { most: 1 },
        unit: "MB",
      };
      return [download, ...editRows(await measureEdits(browser, address))];
    } finally {
      await browser.close();
    }
  });
}
