import { expect } from "@playwright/test";
import { counting, ROW_SUMS } from "../fixtures/artifacts.ts";
import { test } from "./playground.ts";

test("the pictures and the table of nodes share the selection", async ({ playground, page }) => {
  const range = page.getByRole("region", { name: "Range" });
  await playground.show("Range");
  await expect(range).toContainText(/scores.*Of 64 values in float16, \d+ overflow/);
  await playground.show("Error plot");
  await expect(page.locator('[data-series="float16"]')).toContainText("NaN or ∞");
  await page.getByRole("slider", { name: "Node in the picture" }).press("Home");
  await playground.show("Range");
  await expect(range).toContainText(/^x.*Of 128 values in float16, none is out of range/);
  await expect(playground.box("x")).toHaveAttribute("aria-pressed", "true");

  await playground.show("Nodes");
  await playground.button("headroom in float16").click();
  const worst = page.getByRole("table", { name: "Nodes" }).locator("tbody tr").first();
  await expect(worst).toContainText(/^scores.*∞overflow-\d/);
  await worst.getByRole("button").click();
  await playground.button("Inspector").click();
  await expect(playground.inspector.getByRole("heading")).toHaveText("scores[0, 0]");
});

test("the inspector shows an element's bits, neighbours and roundings", async ({ playground }) => {
  const { inspector } = playground;
  await playground.drop({ "sums.json": ROW_SUMS });
  await playground.addColumn("bfloat16");
  await playground.button("256").click();
  await expect(inspector).toContainText("0x4380 = 256");
  await expect(inspector.getByRole("img")).toHaveAccessibleName("Neighbours: 255 below, 258 above");
  await expect(inspector).toContainText("The sum stalls at 256");
  await expect(inspector.getByRole("row").first()).toContainText(/256, 1 → 256.*-0\.5 ulp/);

  await playground.button("exponent bit 0").click();
  await expect(inspector).toContainText("0x4300 would be 128");
  await playground.button("Undo flips").click();
  await expect(inspector).toContainText("0x4380 = 256");
});

test("the source folds its weights, and can be viewed in other forms", async ({
  playground,
  page,
}) => {
  await playground.drop({ "long.json": counting(300) });
  await playground.openTab("Source");
  await expect(playground.source).toContainText('"bits":[numbers…]');

  await playground.drop({ "sums.json": ROW_SUMS });
  await expect(playground.status).toContainText("2 nodes");
  const converted = page.getByRole("textbox", { name: "Converted model" });
  await playground.show("StableHLO");
  // Only a token that is highlighted has an element of its own.
  await expect(converted.getByText("func.func", { exact: true })).toBeVisible();
  await playground.show("Artifact");
  await expect(converted).toContainText("torchlean.ir");
  await playground.show("Tokens");
  await expect(converted).toContainText(/\w/);
  await expect(converted).not.toContainText("0x43800000");
});

test("a very large source is shown as a listing", async ({ playground }) => {
  await playground.drop({ "wide.json": ROW_SUMS + " ".repeat(2_000_000) });
  await playground.openTab("Source");
  await expect(playground.source).toContainText("1 = reduce_sum(0) : float32 [2]");
});
