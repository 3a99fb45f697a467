// What the tests of links and of publishing have in common.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { expect } from "@playwright/test";
import { inRoot } from "../../tools/support/paths.js";
import { test as base, guard } from "./guarded.ts";
import { Playground } from "./playground.ts";

/** Only those that a browser insists on. */
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
};

export const SUB_PATH = "/courses/week%203/";

/** A second origin, as plain as a static host can be. It has the built page under `SUB_PATH`. */
export interface Host {
  readonly origin: string;
  /** Further files, by path, which other origins may read. */
  readonly files: Map<string, string | Buffer>;
  readonly requests: string[];
}

function builtFile(url: string): string {
  const name = url.slice(SUB_PATH.length).replace(/\?.*/, "") || "index.html";
  return url.startsWith(SUB_PATH) ? inRoot(`dist/web/${name}`) : "";
}

interface Fixtures {
  readonly host: Host;
  /** Opens an address in a profile that has never seen the page. */
  readonly visit: (address: string) => Promise<Playground>;
}

export const test = base.extend<Fixtures>({
  host: async ({ origins }, use) => {
    const files: Host["files"] = new Map();
    const requests: string[] = [];
    const server = http.createServer(({ url = "" }, response) => {
      requests.push(url);
      const built = builtFile(url);
      const content = files.get(url) ?? (fs.existsSync(built) ? fs.readFileSync(built) : null);
      response.writeHead(content ? 200 : 404, {
        "Content-Type": TYPES[path.extname(built || url)] ?? "application/octet-stream",
        ...(files.has(url) ? { "Access-Control-Allow-Origin": "*" } : {}),
      });
      response.end(content);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    origins.push(origin);
    await use({ origin, files, requests });
    server.close().closeAllConnections();
  },

  visit: async ({ browser, origins }, use) => {
    const faults: string[][] = [];
    const before = browser.contexts();
    await use(async (address) => {
      const context = await browser.newContext();
      const found = await guard(context, origins);
      faults.push(found);
      context.on("weberror", (fault) => found.push(fault.error().message));
      const page = await context.newPage();
      await page.goto(address);
      return new Playground(page);
    });
    await Promise.all(
      browser
        .contexts()
        .filter((context) => !before.includes(context))
        .map((context) => context.close()),
    );
    expect(faults.flat()).toEqual([]);
  },
});

export function linkField({ page }: Playground) {
  return page.getByRole("textbox", { name: "Link", exact: true });
}

export async function share(playground: Playground): Promise<string> {
  await playground.button("Share").click();
  const link = await linkField(playground).inputValue();
  await playground.page.keyboard.press("Escape");
  return link;
}

export async function paste({ page }: Playground, text: string): Promise<void> {
  await page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

export async function waitUntilStored({ page }: Playground): Promise<void> {
  await expect(page.locator('[data-storage="stored"]')).toBeVisible();
}

/** A link to an artifact that sums two rows, and shows their words. */
export function sumsFragment(): string {
  const fixtures = JSON.parse(fs.readFileSync(inRoot("tests/fixtures/shared/links.json"), "utf8"));
  return fixtures["an artifact, shown as words"].fragment;
}

/** 258 in float64, and then in bfloat16 and float16. */
export const SUM_WORDS = ["0x4070200000000000", "0x4380", "0x5c08"];
