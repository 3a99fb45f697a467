import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { BAD_PRODUCT, ROW_SUMS_WITHOUT_ARGUMENTS } from "../fixtures/artifacts.ts";
import { test } from "./playground.ts";

async function findViolations(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ playground, page }) => {
    await page.emulateMedia({ colorScheme });
    expect(await findViolations(page)).toEqual([]);

    await playground.button("+ Add column").click();
    await expect(playground.button(/^float128/)).toBeVisible();
    expect(await findViolations(page)).toEqual([]);
    await page.keyboard.press("Escape");

    await playground.drop({ "broken.json": BAD_PRODUCT });
    await expect(playground.status).toContainText("Invalid");
    expect(await findViolations(page)).toEqual([]);

    await playground.drop({ "bare.json": ROW_SUMS_WITHOUT_ARGUMENTS });
    await expect(playground.results).toContainText("made up");
    await page.getByRole("tab", { name: "Inputs" }).click();
    expect(await findViolations(page)).toEqual([]);
  });
}

test("Tab passes through the editor and reaches the columns", async ({ playground, page }) => {
  await playground.source.focus();
  for (let stop = 0; stop < 4; stop += 1) {
    await page.keyboard.press("Tab");
  }
  await expect(playground.button("Remove declared")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(playground.header("declared")).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Output values" })).toBeFocused();
});

test("a phone needs no sideways scrolling of the page", async ({ playground, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(playground.button("Open…")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
