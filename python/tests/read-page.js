// Opens an address, waits for a text, and prints the page's text and every address that it asked.
import { chromium } from "@playwright/test";
import { findChromium } from "../../tools/support/chromium.js";

const [address, awaited] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(address);
  await page.getByText(awaited).first().waitFor({ timeout: 120_000 });
  const databases = await page.evaluate(() => indexedDB.databases());
  console.log(JSON.stringify({ text: await page.innerText("body"), requests, databases }));
} finally {
  await browser.close();
}
