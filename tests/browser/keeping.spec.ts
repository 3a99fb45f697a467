import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { ROW_SUMS } from "../fixtures/artifacts.ts";
import { VERSION_1 } from "../fixtures/browser-storage.ts";
import { DIFFERENCE } from "../fixtures/onnx.ts";
import { npy } from "../fixtures/tensors.ts";
import { Playground, test } from "./playground.ts";
import { paste, waitUntilStored } from "./sharing.ts";

test("two tabs keep both their edits, even one made as the page is left", async ({
  playground,
  page,
  context,
}) => {
  await playground.button("New formula").click();
  await playground.write("y = 1");
  await waitUntilStored(playground);
  const second = new Playground(await context.newPage());
  await second.page.goto("/");
  await expect(second.source).toHaveText("y = 1");

  // From here on, the first tab's writes are lost, as those of a page that is being left may be.
  await page.evaluate(() => {
    IDBDatabase.prototype.transaction = () => {
      throw new DOMException("closing", "InvalidStateError");
    };
  });
  await playground.write("y = 2");
  await second.page.getByLabel("Error limit").fill("0.25");
  await second.page.reload();
  await page.reload();
  await expect(playground.source).toHaveText("y = 2");
  await expect(second.page.getByLabel("Error limit")).toHaveValue("0.25");
  await waitUntilStored(second);
  await page.reload();
  await playground.choose("Recent", "formula.ulp");
  await expect(playground.source).toHaveText("y = 1");
});

test("a full storage is said to be so and costs no stored work, and a deleted work stays gone", async ({
  page,
  context,
  baseURL,
}) => {
  // Chromium remembers how much room there is, so the quota is set before anything is stored.
  await page.goto("/?embed");
  const devtools = await context.newCDPSession(page);
  const origin = new URL(String(baseURL)).origin;
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 3_000_000 });
  await page.goto("/");
  const playground = new Playground(page);
  async function openLarge(name: string) {
    const inputs = Buffer.from(`[[1, 2, 3], [4, 5, 6]]${" ".repeat(2_000_000)}`);
    await page.locator(".header input[type=file][multiple]").setInputFiles([
      { name, mimeType: "application/json", buffer: Buffer.from(ROW_SUMS) },
      { name: "x.json", mimeType: "application/json", buffer: inputs },
    ]);
    await expect(page.locator(".file-name")).toHaveText(name);
  }
  await openLarge("old.json");
  await waitUntilStored(playground);
  await openLarge("new.json");
  await expect(page.getByRole("alert")).toContainText("storage is full");

  await playground.button("Rename or delete…").click();
  await page.getByRole("checkbox", { name: /new\.json/ }).check();
  expect((await new AxeBuilder({ page }).include(".sheet").analyze()).violations).toEqual([]);
  await playground.button("Delete 1 work").click();
  await waitUntilStored(playground);
  await page.goBack();
  await page.reload();
  await expect(page.locator(".file-name")).toHaveText("old.json");
  await expect(playground.row("[1]").first()).toHaveText("15");
  await playground.button("Recent").click();
  await expect(page.getByRole("menuitem")).toHaveText([/^attention/, "Rename or delete…"]);
});

test("what version 0.1.0 stored opens whole", async ({ page }) => {
  await page.goto("/?embed");
  await page.evaluate(async (text) => {
    const value = JSON.parse(text, (_, part) =>
      part?.base64 ? new Blob([Uint8Array.from(atob(part.base64), (c) => c.charCodeAt(0))]) : part,
    );
    const formula = { name: "doubled.ulp", text: "y = [0.5] * 3", origin: "formula" };
    const inputs = { drops: [], dimensions: {}, recipe: null, scale: null, observed: [] };
    value.recent.push({ id: 99, ...formula, ...inputs, edited: true, columns: null });
    const opening = indexedDB.open("keyval-store");
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("keyval").put(value, "ulpscope /");
    };
    await new Promise((resolve) => opening.addEventListener("success", resolve));
  }, VERSION_1);
  const playground = new Playground(page);
  for (const visit of [() => page.goto("/"), () => page.reload()]) {
    await visit();
    await waitUntilStored(playground);
    // 321 from the inputs and the external weights: in float64, float16 and bfloat16.
    await expect(playground.row("[0]")).toHaveText(["0x4074100000000000", "0x5d04", "0x43a0"]);
    await expect(page.getByLabel("Error limit")).toHaveValue("0.25");
  }
  await playground.choose("Recent", "One more");
  await expect(page.getByLabel("What to do")).toHaveValue("Subtract first.");
  await playground.choose("Recent", "doubled.ulp");
  await expect(playground.source).toHaveText("y = array([0.5]) * 3");
});

test("a stray paste, a bad file and a file of outputs leave the work as it is", async ({
  playground,
  page,
}) => {
  const files = { "a.npy": [...npy([9, 9])], "b.npy": [...npy([1, 2, 3])] };
  await playground.drop({ "m.onnx": [...DIFFERENCE], ...files });
  await expect(playground.results).toContainText("The inputs in b.npy cannot be used");
  await playground.button("Run without them").click();
  await expect(playground.results).toContainText("Some inputs are random: b.");

  await paste(playground, "see you at noon");
  await expect(page.getByRole("alert")).toContainText("not a model");
  await expect(page.locator(".file-name")).toContainText("m.onnx");

  await playground.drop({ "monday.npy": [...npy([1, 2])] });
  await page.getByRole("alert").getByRole("button", { name: "Inputs" }).click();
  await expect(playground.row("[1]").first()).toHaveText("7");
  await playground.drop({ "y.npy": [...npy([8, 7])] });
  await expect(playground.header("observed")).toBeVisible();
  await expect(playground.row("[1]")).toHaveText(Array(6).fill("7"));
});

test("changing a plan keeps its custom format, and never deletes a column", async ({
  playground,
  page,
}) => {
  await playground.drop({ "sums.json": ROW_SUMS });
  await expect(playground.status).toContainText("2 nodes");
  await playground.addColumn("e6m9,bias=20,saturate");
  await playground.choose("e6m9", "Change the plan…");
  await playground.show("Custom format");
  await expect(page.getByLabel("Exponent bits")).toHaveValue("6");
  const plan = page.getByRole("textbox", { name: "Plan" });
  await expect(plan).toHaveValue("e6m9,bias=20,saturate");
  await page.getByLabel("Fraction bits").fill("8");
  await expect(plan).toHaveValue("e6m8,bias=20,encoding=ieee,saturate");

  await plan.fill("fp16,compute=fp32");
  await playground.button("Change").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("has a column already");
  await expect(page.locator("[data-title]")).toHaveCount(6);
});

test("Ctrl+Z in a lesson keeps the steps apart, and brings a fix back", async ({
  playground,
  page,
}) => {
  await playground.button("New formula").click();
  await playground.write("y = 1");
  await playground.button("Write a lesson").click();
  await playground.button("+ Add a fix").click();
  await playground.write("y = 2");
  await playground.show("Start");
  await playground.source.press("ControlOrMeta+z");
  await expect(playground.source).toHaveText("y = 1");
  await playground.show("Fix 1");
  await expect(playground.source).toHaveText("y = 2");

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("y = 2 is better"));
  await page.getByLabel("What to do").press("ControlOrMeta+v");
  await expect(page.getByLabel("What to do")).toHaveValue("y = 2 is better");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await playground.button("Remove this fix").click();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByLabel("What to do")).toHaveValue("y = 2 is better");
  await expect(playground.source).toHaveText("y = 2");
  await playground.button("Undo").click();
  await playground.source.press("ControlOrMeta+z");
  await expect(playground.source).toHaveText("y = 1");
  await playground.source.press("ControlOrMeta+Shift+z");
  await expect(playground.source).toHaveText("y = 2");
});
