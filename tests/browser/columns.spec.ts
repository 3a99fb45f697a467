import { expect } from "@playwright/test";
import { counting, LOG_OF_TINY, ROW_SUMS } from "../fixtures/artifacts.ts";
import { test } from "./playground.ts";

test("columns are added, changed, moved and removed", async ({ playground, page }) => {
  await playground.drop({ "sums.json": ROW_SUMS });
  await expect(playground.status).toContainText("2 nodes");
  await playground.choose("fp8", "Remove");
  await playground.choose("declared", "Remove");
  await playground.choose("float16", "Move left");
  await playground.show("Bits");
  await expect(playground.row("[0]")).toHaveText(["0x4070200000000000", "0x5c08", "0x4381"]);

  // With no float32 inside the sum, 256 + 1 rounds back to 256, twice.
  await playground.choose("bfloat16", "Change the plan…");
  await page.getByLabel("Compute in").fill("");
  await playground.button("Change").click();
  await expect(playground.row("[0]").last()).toHaveText("0x4380");

  await playground.addColumn("float17");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("float17");
  await playground.button(/^tf32-matmul/).click();
  await expect(playground.row("[0]").last()).toHaveText("0x43810000");
});

test("the text, the settings and the designer edit one plan, and Enter takes all that was typed", async ({
  playground,
  page,
}) => {
  await playground.drop({ "sums.json": ROW_SUMS });
  await playground.choose("bfloat16", "Change the plan…");
  const plan = page.getByRole("textbox", { name: "Plan", exact: true });
  await page.getByLabel("Saturate on overflow").check();
  await playground.show("Custom format");
  await expect(page.getByLabel("Exponent bits")).toHaveValue("8");
  await page.getByLabel("Bias").fill("100");
  await expect(plan).toHaveValue("e8m7,bias=100,encoding=ieee,compute=float32,saturate");
  await playground.show("Settings");
  await page.getByLabel("Store in").fill("e6m9");
  await page.getByLabel("Order of sums").pressSequentially("pairwise\n");
  await expect(playground.header("e6m9")).toContainText("pairwise sums; overflows saturate");
});

test("the designer shows a format's range, and makes a column of it", async ({
  playground,
  page,
}) => {
  await playground.drop({ "sums.json": ROW_SUMS });
  await playground.show("Bits");
  await playground.button("+ Add column").click();
  await playground.show("Custom format");
  await page.getByLabel("Fraction bits").fill("10");
  await expect(page.getByRole("definition")).toHaveText([
    "16 bits",
    "65504",
    "6.104e-5",
    "5.960e-8",
    /2−10/,
  ]);
  await page.getByLabel("Fraction bits").fill("6");
  await playground.button("Add").click();
  // With a bias of 15, 256 has the exponent field 23, above 6 fraction bits.
  await expect(playground.row("[0]").nth(5)).toHaveText("0x5c0");
});

test("no digit is underlined in a value that equals the reference's", async ({ playground }) => {
  await playground.button("New formula").click();
  await playground.write("y = float32(0.3)");
  const cells = playground.row("y");
  await expect(cells).toHaveText(["0.30000001192092896", "0.300000012", /^0\.30004/, "0.30078125"]);
  await expect(cells.last().locator("mark")).toHaveText("78125");
  await expect(cells.nth(1).locator("mark")).toHaveCount(0);
});

test("a column is judged against the limit, and its errors are shown in three ways", async ({
  playground,
  page,
}) => {
  await playground.drop({ "sums.json": ROW_SUMS });
  await playground.addColumn("bfloat16");
  // The error is 2 / hypot(258, 0.875).
  await expect(playground.results.locator("[data-title]").last()).toContainText(
    /2\.1 digits.*within 0\.0\d.*error 7\.8e-3/,
  );
  await expect(playground.row("[0]").last().locator("mark")).toHaveText("6");
  await page.getByLabel("Error limit").fill("1e-3");
  await page.keyboard.press("Enter");
  await expect(playground.header("bfloat16")).toContainText("✕ over 0.001");
  await expect(playground.findings).toContainText(/✕ bfloat16:.*reduce_sum/);

  await playground.show("Ulps");
  await expect(playground.row("[0]")).toHaveText(["258", "0", "0", "0", "0", "-1"]);
  await playground.show("Heat map");
  // 2 over the reference's RMS of 182.4.
  await playground.button("worst 1.1e-2 at [0]").click({ position: { x: 80, y: 40 } });
  await expect(playground.inspector.getByRole("heading")).toHaveText("reduce_sum 1[1]");
});

test("observed outputs become a column, and are matched to a plan", async ({ playground }) => {
  await playground.drop({ "sums.json": ROW_SUMS });
  await playground.addColumn("float8_e5m2");
  await playground.drop({ "device.json": "[256, 0.875]" }, ".drop-observed");
  await expect(playground.header("observed")).toContainText("error 7.8e-3");
  await expect(playground.findings).toContainText("closest to float8_e5m2, at a distance of 0");

  await playground.drop({ "wrong.json": "[1, 2, 3]" }, ".drop-observed");
  await expect(playground.header("observed")).toContainText("Refused");
  await expect(playground.header("float16")).toContainText("Same values");
});

test("a refusal stops only its own column", async ({ playground }) => {
  await playground.drop({ "log.json": LOG_OF_TINY });
  // The logarithm of 2^-30 is -20.794.
  await expect(playground.row("[0]")).toHaveText([
    /^-20\.7944/,
    /^-20\.7944/,
    /^-20\.[78]/,
    "",
    /^-20\.[78]/,
  ]);
  await expect(playground.header("float16")).toContainText("Refused");
  await expect(playground.findings).toContainText(/✕ float16:.*log/);
});

test("a long output is drawn only where it is seen, and keys move through it", async ({
  playground,
  page,
}) => {
  await playground.drop({ "long.json": counting(20_000) });
  await playground.show("Values");
  await expect(playground.row("[3]")).toHaveText(Array(5).fill("3"));
  await playground.row("[3]").first().click();
  await page.keyboard.press("End");
  await expect(playground.button("19999").first()).toBeFocused();
  await expect(playground.button("19999").first()).toBeInViewport();
  expect(await page.getByRole("row").count()).toBeLessThan(100);
});
