// From the drop of a large model on the built page, in Chromium, to its graph, verdicts and causes.
import fs from "node:fs";
import path from "node:path";
import { type Browser, chromium, type Page } from "@playwright/test";
import { findChromium } from "../../tools/support/chromium.js";
import { inRoot } from "../../tools/support/paths.js";
import { withServer } from "../../tools/support/serving.js";
import type { Row } from "./rows.ts";
import { inScratchFolder } from "./scratch.ts";
import { writeLargeModel } from "./size.ts";

/** 80 of GPT-2's tokens. */
const PARAGRAPH =
  "The river had been rising for three days, and by Thursday morning the lower road was under " +
  "water. The ferryman, who had seen worse, moved his boat to the church steps and waited there " +
  "with a flask of tea. People came down in twos and threes to look, and most of them agreed " +
  "that it would be over by the weekend, although nobody could say why they thought so.";

const PATIENCE_MILLISECONDS = 30 * 60_000;

const activity = (page: Page, text: RegExp) => page.locator(".activity", { hasText: text });

/** Gives the seconds since the drop, whenever it is called. */
async function drop(page: Page, address: string, files: string[]): Promise<() => number> {
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.goto(address);
  const earlier = await page.locator(".box").first().elementHandle();
  await page.evaluate(`
    globalThis.longestTask = 0;
    new PerformanceObserver((tasks) => {
      longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
    }).observe({ type: "longtask" });`);
  const start = performance.now();
  await page.locator("header input[type=file]").first().setInputFiles(files);
  await earlier?.waitForElementState("hidden");
  await page.locator(".box").first().waitFor();
  return () => (performance.now() - start) / 1000;
}

async function timeCancel(page: Page): Promise<number> {
  await activity(page, /Running.* left/).waitFor();
  const start = performance.now();
  await page.getByRole("button", { name: "Cancel" }).click();
  await activity(page, /Cancelled/).waitFor();
  return performance.now() - start;
}

interface Drop {
  readonly name: string;
  readonly files: string[];
  /** Until the last cause. */
  readonly mostSeconds: number;
}

async function dropRows(browser: Browser, address: string, { name, files, mostSeconds }: Drop) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const elapsed = await drop(page, address, files);
  const graph = elapsed();
  await activity(page, /Running/).waitFor();
  await activity(page, /Running/).waitFor({ state: "detached" });
  const verdicts = elapsed();
  await activity(page, /Finding/).waitFor({ state: "detached" });
  const causes = elapsed();
  const longestTask = Number(await page.evaluate("longestTask"));
  await page.close();

  const again = await browser.newPage();
  await drop(again, address, files);
  const cancel = await timeCancel(again);
  await again.close();

  const row = (measured: string, figure: number, most: number, unit = "s"): Row => {
    return { work: `${name} on the page`, measured, figure, target: { most }, unit };
  };
  return [
    row("from the drop to the graph", graph, 3),
    row("to four verdicts", verdicts, mostSeconds),
    row("to the causes of those that fail", causes, mostSeconds),
    row("the longest stall of the tab", longestTask, 300, "ms"),
    row("Cancel", cancel, 300, "ms"),
  ];
}

function onPage(dropped: Drop): Promise<Row[]> {
  return withServer([inRoot("dist/cli/main.js"), "serve", "--port", "0"], {}, async (address) => {
    const browser = await chromium.launch({ executablePath: findChromium() });
    try {
      return await dropRows(browser, address, dropped);
    } finally {
      await browser.close();
    }
  });
}

export async function* largeDrop(): AsyncGenerator<Row> {
  yield* await inScratchFolder((folder) =>
    onPage({ name: "1.55 billion parameters", files: writeLargeModel(folder), mostSeconds: 180 }),
  );
}

/** Each folder has a language model in ONNX, and its `tokenizer.json`. */
export async function* textDrops(folders: readonly string[]): AsyncGenerator<Row> {
  for (const folder of folders) {
    const own = fs.readdirSync(folder).filter((file) => /\.onnx|\.json$/.test(file));
    yield* await inScratchFolder((scratch) => {
      const text = path.join(scratch, "paragraph.txt");
      fs.writeFileSync(text, PARAGRAPH);
      const files = [...own.map((file) => path.resolve(folder, file)), text];
      return onPage({ name: `\`${path.basename(folder)}\``, files, mostSeconds: 60 });
    });
  }
}
