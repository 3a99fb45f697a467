import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { BAD_PRODUCT } from "../fixtures/artifacts.ts";
import { test } from "./playground.ts";

async function findViolations(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ["violations"] })
    .analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ playground, page }) => {
    await page.emulateMedia({ colorScheme });
    await playground.box("scores").click();
    await playground.button("Inspector").click();
    await expect(playground.inspector.getByRole("row").first()).toBeVisible();
    expect.soft(await findViolations(page)).toEqual([]);

    await playground.openTab("Inputs");
    await playground.show("Heat map");
    expect.soft(await findViolations(page)).toEqual([]);
    await playground.show("Nodes");
    expect.soft(await findViolations(page)).toEqual([]);

    await playground.drop({ "broken.json": BAD_PRODUCT });
    await expect(playground.status).toContainText("Invalid");
    await playground.openTab("Source");
    await expect(playground.source).toBeVisible();
    expect(await findViolations(page)).toEqual([]);
  });
}

test("axe finds nothing in the editor of plans, which the keyboard opens", async ({
  playground,
  page,
}) => {
  await playground.button("+ Add column").press("Enter");
  for (const name of ["Presets", "Settings", "Custom format"]) {
    await playground.show(name);
    const { violations } = await new AxeBuilder({ page }).include(".plan-editor").analyze();
    expect(violations.map(({ id }) => id)).toEqual([]);
  }
});

test("the View menu puts panels away, and sets the theme", async ({ playground, page }) => {
  await playground.button("View").press("Enter");
  await page.getByRole("menuitemcheckbox", { name: "Inspector" }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(15, 19, 26)");
  await expect(playground.button("Inspector")).toHaveCount(0);
});

test("a phone shows the cause first, and needs no sideways scrolling of the page", async ({
  playground,
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(playground.button("Your model…")).toBeInViewport({ ratio: 1 });
  await expect(playground.button("Find the cheapest fix")).toBeInViewport();
  expect((await page.getByRole("banner").boundingBox())?.height).toBeLessThan(50);
  await playground.button("Menu").click();
  await expect(playground.button("Open…")).toBeInViewport({ ratio: 1 });
  await playground.button("Menu").click();
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await playground.button("Show scores").click();
  await expect(playground.box("scores")).toBeInViewport();
});
