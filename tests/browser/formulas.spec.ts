import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { capMemory } from "../fixtures/memory.ts";
import { test } from "./playground.ts";

test("a formula is completed, checked and run as it is typed", async ({ playground, page }) => {
  await playground.button("New formula").click();
  await playground.write("tenth = 0.1\n");
  await page.keyboard.type("y = ten");
  await expect(page.getByRole("option").first()).toHaveText("tenth");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" + 0.2");
  await expect(playground.row("y")).toHaveText([
    "0.30000000000000004",
    "0.300000012",
    "0.299804688",
    "0.30078125",
  ]);

  await page.keyboard.type(" + softm");
  await expect(page.getByRole("option")).toContainText(["softmax(x, axis=-1)"]);
  await page.keyboard.press("Escape");
  await expect(playground.results).toContainText("line 2:19");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("softm");

  await playground.write("s = 0");
  await page.keyboard.type("\nfor i in range(3):\ns += i\ns *= 2");
  await expect(playground.row("s")).toHaveText(["8", "8", "8", "8"]);
});

test("sliders and columns set parameters, and a column chooses an output", async ({
  playground,
  page,
}) => {
  await playground.button("New formula").click();
  await playground.write(
    "n = param(100, 0, 400, step=100)\ns = sum(ones(n))\noutput(s, twice=2 * s)",
  );
  await expect(playground.row("twice")).toHaveText(["200", "200", "200", "200"]);
  await page.getByRole("slider", { name: "n", exact: true }).press("End");
  await expect(playground.row("s")).toHaveText(["400", "400", "400", "256"]);
  const field = page.getByRole("textbox", { name: "Value of n" });
  await field.fill("many");
  await expect(page.getByRole("alert")).toContainText("n needs a number");
  await field.fill("2.5");
  await field.press("Enter");
  await expect(playground.results).toContainText(/cannot run with these parameters.*line 2/);
  await field.fill("3e3");
  await field.press("Enter");
  await expect(playground.row("s")).toHaveText(["3000", "3000", "2048", "256"]);

  await playground.choose("bfloat16", "Add a variation");
  await playground.button("Add").click();
  await expect(page.getByRole("dialog")).toContainText("Another column is the same");
  await page.getByRole("dialog").getByLabel("n", { exact: true }).fill("50");
  await playground.button("Add").click();
  await expect(playground.row("s")).toHaveText(["3000", "3000", "2048", "256", "50"]);
  await expect(playground.header("bfloat16, n=50")).toContainText(/Same values.*own reference/);
  await playground.show("Ulps");
  await expect(playground.row("s").last()).toHaveText("0");
  await playground.show("Decimals");

  await playground.choose("bfloat16, n=50", "Title, parameters and output");
  await page.getByRole("dialog").getByLabel("Output").selectOption("twice");
  await page.getByRole("dialog").getByLabel("Title").fill("doubled");
  await playground.button("Change").click();
  await expect(playground.header("doubled")).toContainText("Same values");
  await expect(playground.results.getByRole("cell")).toHaveText([
    "3000",
    "3000",
    "2048",
    "256",
    "100",
  ]);
  await playground.button("Reset n").click();
  await expect(playground.results.getByRole("cell")).toHaveText(Array(5).fill("100"));
});

test("gradient descent stalls in bfloat16, and its plot saves as a file that stands alone", async ({
  playground,
  page,
}) => {
  await playground.choose("Examples", /Gradient descent/);
  const lines = page.locator("[data-line] > g > path:first-child");
  await expect(lines).toHaveCount(5);
  const dashes = await lines.evaluateAll((paths) =>
    paths.map((path) => path.getAttribute("stroke-dasharray")),
  );
  expect(new Set(dashes).size).toBe(5);
  await expect(playground.results).not.toContainText("top-1");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  const saving = page.waitForEvent("download");
  await playground.button("Save as SVG").click();
  const download = await saving;
  const svg = readFileSync(await download.path(), "utf8");
  expect(download.suggestedFilename()).toBe("path.svg");
  expect(svg).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*>bfloat16<\/text>/);
  expect(svg).not.toMatch(/var\(|class=/);

  await playground.show("Errors");
  await expect(lines).toHaveCount(4);
  await playground.openTab("Values");
  await expect(playground.row("w").nth(3)).toHaveText(/^2\.2/);
});

test("a tensor that is too large is named, with what to do", async ({ playground, page }) => {
  await page.route("**/assets/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${capMemory})(100);${await response.text()}` });
  });
  await page.reload();
  await playground.button("New formula").click();
  await playground.write("x = arange(2000)\ny = x[:, None] * x");
  await expect(playground.results).toContainText("y (2000×2000) does not fit in memory");
  await expect(playground.header("float16")).toContainText("Too large");
  await playground.write("x = arange(12000)\ny = x[:, None] * x");
  await expect(playground.results).toContainText(/in the reference run, .*1 GiB. Fix: .*smaller/);
  await playground.write("x = arange(30000)\ny = x[:, None] * x");
  await expect(playground.results).toContainText("formula.ulp is too large to run");
});

test("a plot labels close ticks apart, signs an infinity, and says when there is no error", async ({
  playground,
  page,
}) => {
  const plot = page.getByRole("region", { name: "Plot" });
  await playground.button("New formula").click();
  await playground.write("y = linspace(0.9999999, 1.0000001, 9)");
  await playground.show("Plot");
  await expect(plot).toContainText("1.0000001");
  const labels = await plot.locator("g > line + text").allTextContents();
  expect(new Set(labels).size).toBe(labels.length);
  await playground.write("y = log([0, 1, 1])");
  await expect(plot).toContainText("float16: −∞");
  await plot.getByRole("radio", { name: "Errors" }).click();
  await expect(plot).toContainText("No error: every element equals");
});
