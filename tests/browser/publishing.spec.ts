import fs from "node:fs";
import { expect } from "@playwright/test";
import { inRoot } from "../../tools/support/paths.js";
import { ROW_SUMS_WITHOUT_ARGUMENTS } from "../fixtures/artifacts.ts";
import { SUB_PATH, SUM_WORDS, share, sumsFragment, test, waitUntilStored } from "./sharing.ts";

test("the build works under a path of a plain host, and fetches its module once", async ({
  visit,
  host,
}) => {
  const address = host.origin + SUB_PATH;
  const playground = await visit(address);
  await expect(playground.findings).toContainText("overflows float16");
  await playground.button("Inspector").click();
  await expect(playground.inspector).toContainText("0x");
  await expect(playground.box("scores")).toBeVisible();
  expect(host.requests.filter((url) => url.endsWith(".wasm"))).toHaveLength(1);

  await playground.openTab("Source");
  await expect(playground.page.locator(".cm-editor").first()).toHaveCSS("display", "flex");
  await playground.choose("Examples", "Handwritten digits");
  await expect(playground.header("float64")).toContainText("accuracy 99%");
  const link = await share(playground);
  expect([link.startsWith(`${address}#v1.`), link.length < 400]).toEqual([true, true]);
  expect(host.requests.filter((url) => !url.startsWith(SUB_PATH))).toEqual([]);
});

test("the policy is in the HTML, and stops a script that was put into the page", async ({
  browser,
  host,
}) => {
  const page = await browser.newPage();
  await page.goto(host.origin + SUB_PATH);
  const hasRun = await page.evaluate(() => {
    const script = document.createElement("script");
    script.textContent = "document.body.dataset.hasRun = 'yes'";
    document.body.append(script);
    return "hasRun" in document.body.dataset;
  });
  await page.close();
  expect(hasRun).toBe(false);
  const html = fs.readFileSync(inRoot("dist/web/index.html"), "utf8");
  expect(html).toContain("default-src 'none'");
  expect(html).not.toMatch(/'unsafe-(inline|eval)'/);
});

test("a frame shows the work, and leaves the visitor's own alone", async ({
  visit,
  host,
  baseURL,
}) => {
  const address = host.origin + SUB_PATH;
  const visitor = await visit(address + sumsFragment());
  const { page } = visitor;
  await visitor.button("Share").click();
  await page.getByText("Embed it in a page").click();
  const frame = await page.getByRole("textbox", { name: "Frame" }).inputValue();
  await page.keyboard.press("Escape");
  await visitor.drop({ "mine.json": ROW_SUMS_WITHOUT_ARGUMENTS });
  await expect(page.locator(".file-name")).toHaveText("mine.json");
  await waitUntilStored(visitor);

  // The first frame shares the visitor's storage. The second is of another origin, and not marked.
  host.files.set("/notes.html", `${frame}<iframe src="${baseURL}${sumsFragment()}"></iframe>`);
  await page.goto(`${host.origin}/notes.html`);
  const entries = await page.evaluate(() => history.length);
  const unmarked = page.locator("iframe").last().contentFrame();
  await expect(unmarked.locator(".app")).toHaveAttribute("data-storage", "off");
  await expect(unmarked.getByRole("status", { name: "Model status" })).toContainText("2 nodes");
  const embedded = page.locator("iframe").first().contentFrame();
  await expect(embedded.getByRole("cell", { name: SUM_WORDS[2] })).toBeVisible();
  await expect(embedded.getByRole("button", { name: "Examples" })).toHaveCount(0);
  const wayOut = embedded.getByRole("link", { name: "Open in ulpscope" });
  await embedded.getByRole("button", { name: "float16", exact: true }).click();
  await embedded.getByRole("menuitem", { name: "Remove" }).click();
  await expect(embedded.locator("[data-title]")).toHaveCount(2);
  await expect(wayOut).not.toHaveAttribute("href", address + sumsFragment());
  const changed = await wayOut.getAttribute("href");
  expect(await page.evaluate(() => history.length)).toBe(entries);

  await page.goto(address);
  await expect(page.locator(".file-name")).toHaveText("mine.json");
  await page.goto(String(changed));
  await expect(visitor.row("[0]")).toHaveText(SUM_WORDS.slice(0, 2));
});

test("a lesson works in a frame with the documented sandbox", async ({ visit, host }) => {
  const guide = fs.readFileSync(inRoot("docs/guides/teaching.md"), "utf8");
  const [, sandbox] = /`sandbox` needs `([^`]+)`/.exec(guide) ?? expect.unreachable();
  const source = `${host.origin}${SUB_PATH}?embed#lesson/softmax`;
  host.files.set(
    "/lesson.html",
    `<iframe src="${source}" sandbox="${sandbox}" width="1200" height="700"></iframe>`,
  );
  const { page } = await visit(host.origin + SUB_PATH);
  await page.goto(`${host.origin}/lesson.html`);
  const frame = page.locator("iframe").contentFrame();
  await frame.getByRole("radio", { name: "Neither" }).check();
  await frame.getByRole("button", { name: "Check my prediction" }).click();
  await expect(frame.getByText("As you predicted")).toBeVisible();

  const editor = frame.getByRole("textbox", { name: "Model source" });
  const typed = (await editor.locator(".cm-line").allTextContents()).join("\n");
  await editor.press("ControlOrMeta+a");
  await page.keyboard.insertText(typed.replace("exp(x)", "exp(x - x.max(axis=1, keepdims=True))"));
  await expect(frame.getByText("float16 now gives")).toBeVisible();

  await frame.getByRole("link", { name: "Next →" }).click();
  await frame.getByRole("link", { name: "Previous" }).click();
  await expect(editor).toContainText("x.max(");
  await expect(frame.getByText("float16 now gives")).toBeVisible();
  await frame.getByRole("button", { name: "+ Add column" }).click();
  await frame.getByRole("textbox", { name: "Plan" }).fill("float128");
  await page.keyboard.press("Enter");
  await expect(frame.locator('[data-title="float128"]')).toBeVisible();
});
