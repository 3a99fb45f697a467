import { expect } from "@playwright/test";
import { counting, LOG_OF_TINY, ROW_SUMS } from "../fixtures/artifacts.ts";
import { test } from "./playground.ts";

test("columns are added by name or by plan, and removed", async ({ playground, page }) => {
  await playground.drop({ "sums.json": ROW_SUMS });
  await playground.showWords();
  for (const plan of ["declared", "bfloat16", "float16", "float8_e4m3fn"]) {
    await playground.button(`Remove ${plan}`).click();
  }
  await playground.button("+ Add column").click();
  await playground.button(/^float8_e5m2 /).click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await playground.button("+ Add column").press("Enter");
  const plan = page.getByRole("textbox", { name: "Plan" });
  for (const [text, complaint] of [
    ["float17", "float17"],
    ["FLOAT64", "has a column already"],
  ] as const) {
    await plan.fill(text);
    await plan.press("Enter");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText(complaint);
  }
  await plan.fill("e5m6");
  await plan.press("Enter");
  // With a bias of 15, 256 has the exponent field 23, above 2 and then 6 fraction bits.
  await expect(playground.row("[0]")).toHaveText(["0x4070200000000000", "0x5c", "0x5c0"]);
});

test("a refusal stops only its own column", async ({ playground }) => {
  await playground.drop({ "log.json": LOG_OF_TINY });
  // The logarithm of 2^-30 is -20.794.
  await expect(playground.row("[0]")).toHaveText([
    /^-20\.7944/,
    /^-20\.7944/,
    /^-20\.[78]/,
    "",
    "",
  ]);
  await expect(playground.header("float16")).toContainText("Refused");
  await expect(playground.results).toContainText("refused at node 1 (log)");
});

test("a long output is drawn only where it is seen", async ({ playground, page }) => {
  await playground.drop({ "long.json": counting(20_000) });
  await expect(playground.row("[7]")).toHaveText(Array(5).fill("7"));
  await page.getByRole("region", { name: "Output values" }).press("End");
  await expect(playground.row("[19999]").first()).toHaveText("19999");
  await expect(playground.row("[19999]").first()).toBeInViewport();
  expect(await page.getByRole("row").count()).toBeLessThan(100);
});

test("each output of a model can be shown", async ({ playground, page }) => {
  await playground.button("Examples").click();
  await page.getByRole("menuitem", { name: "Attention" }).click();
  await expect(playground.results).toContainText("48 elements");
  await playground.button("Output 0").click();
  await page.getByRole("menuitem", { name: "Output 1" }).click();
  await expect(playground.results).toContainText("36 elements");
  await expect(playground.row("[0, 5]")).toHaveText(Array(5).fill(/^0\./));
});
