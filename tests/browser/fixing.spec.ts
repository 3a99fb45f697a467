import fs from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { inRoot } from "../../tools/support/paths.js";
import { NO_EXAMPLES } from "../../workspace/sharing/contents.ts";
import { writeLink } from "../../workspace/sharing/links.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { Playground, test } from "./playground.ts";

async function violationsIn(page: Page, selector: string): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).include(selector).analyze();
  return violations.map(({ id }) => id);
}

async function exported({ page }: Playground, item: RegExp): Promise<string> {
  await page.getByRole("button", { name: "Export", exact: true }).click();
  await page.getByRole("menuitem", { name: item }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: /^Download/ }).click();
  await page.keyboard.press("Escape");
  return fs.readFileSync(await (await download).path(), "utf8");
}

test("drop a model, read the cause, click the fix, and share the part that fails", async ({
  playground,
  page,
  browser,
}) => {
  const model = fs.readFileSync(inRoot("examples/rmsnorm-outlier.json"), "utf8");
  await playground.drop({ "mine.json": model });
  await expect(playground.findings).toContainText("squares (mul_elem) overflows float16");
  await expect(playground.header("float16")).toContainText("✕ over");

  await playground.button("Find the cheapest fix").click();
  const fix = page.getByRole("region", { name: "Fix" });
  await expect(fix).toContainText("None of them can be dropped");
  await expect(fix).toContainText(/Weights .*take [\d,]+ bytes/);
  const beside = page.locator('li:has(> [data-title="float16"]) + li');
  await expect(beside).toContainText("float16 + 2 nodes");
  await expect(beside).toContainText("✓ within");
  await expect(playground.header("fp8")).toBeInViewport({ ratio: 0.98 });
  await playground.show("Error plot");
  await expect(page.locator('[data-series="float16 + 2 nodes"]')).toHaveText("float16 + 2 nodes");
  await expect(playground.box("squares")).toHaveAccessibleName(/kept in float32/);
  expect(await violationsIn(page, ".answer")).toEqual([]);

  await playground.button(/^float16: /).click();
  await playground.button("Extract…").click();
  const dialog = page.getByRole("dialog", { name: "Extract from float16" });
  await expect(dialog).toContainText("it shows the same fault");
  await expect(dialog).toContainText("contains your data");
  expect(await violationsIn(page, ".sheet")).toEqual([]);
  await playground.button("Share the extract").click();
  const link = await page.getByRole("textbox", { name: "Link", exact: true }).inputValue();

  const profile = await browser.newContext();
  const colleague = new Playground(await profile.newPage());
  await colleague.page.goto(link);
  await expect(colleague.findings).toContainText("squares (mul_elem) overflows float16");
  await expect(colleague.page.getByRole("banner")).toContainText("mine.extract.json");
  await expect(colleague.header("float16")).toContainText("✕ over");
  await profile.close();
});

test("nodes are kept one by one, and the plan is exported and brought back", async ({
  playground,
  page,
}) => {
  const nodes = [node("s = Mul w w", { name: "square" }), node("y = Sqrt s", { name: "root" })];
  const model = { "m.onnx": [...onnx({ initializers: { w: tensor([3, 300]) }, nodes })] };
  await playground.drop(model);
  await expect(playground.findings).toContainText("✕ float16: square (Mul) overflows");
  for (const title of ["float16", "float16 + 1 node"]) {
    await playground.header(title).click();
    const finding = playground.findings.locator(".finding", { hasText: `✕ ${title}:` });
    await finding.getByRole("button", { name: "Keep it in float32" }).press("Enter");
  }
  await expect(playground.header("float16 + 2 nodes")).toContainText("Same values");

  expect(JSON.parse(await exported(playground, /block list/))).toEqual(["square", "root"]);
  expect(await exported(playground, /StableHLO/)).toMatch(/stablehlo.sqrt.*tensor<2xf32>/);
  expect(await exported(playground, /CSV/)).toMatch(/,square,,Mul,,\[2\],float16,overflow,/);
  expect(await exported(playground, /Report/)).toContain("`square` (Mul) overflows float16");
  const plan = await exported(playground, /Plan as JSON/);

  await playground.drop(model);
  await expect(page.locator('[data-title^="float16 +"]')).toHaveCount(0);
  await playground.drop({ "m.plan.json": plan });
  await expect(playground.header("float16 + 2 nodes")).toContainText("Same values");
});

test("a search says why no fix can be had", async ({ playground, page }) => {
  await playground.drop({ "huge.ulp": "x = 1e30\nsquare = x * x" });
  await expect(playground.findings).toContainText("✕ float16: x overflows");
  await playground.button("Find the cheapest fix").first().click();
  await expect(page.getByRole("region", { name: "Fix" })).toContainText("needs a wider format");
});

test("a search that is cancelled gives its best so far, and one keeps to its budget", async ({
  playground,
  page,
}) => {
  // The answer of a complete search never arrives, so that it seems to go on.
  await page.evaluate(() => {
    window.Worker = class extends Worker {
      constructor(...settings: ConstructorParameters<typeof Worker>) {
        super(...settings);
        this.addEventListener("message", (event) => {
          if (event.data?.value?.result === "minimal") {
            event.stopImmediatePropagation();
          }
        });
      }
    };
  });
  await playground.button("Find the cheapest fix").click();
  const fix = page.getByRole("region", { name: "Fix" });
  await expect(fix).toContainText("The best so far keeps 2,");
  await playground.button("Take the best so far").click();
  await expect(fix).toContainText("The search ended early");
  await expect(playground.header("float16 + 2 nodes")).toContainText("✓ within");

  await fix.getByRole("spinbutton", { name: "Budget in trials" }).fill("1");
  await page.keyboard.press("Enter");
  await expect(fix).toContainText("No fix for float16: The search ended after 1 trial");
});

test("a selection of nodes is cut out and opened", async ({ playground, page }) => {
  await playground.box("scores").click();
  await page.getByRole("region", { name: "Selected node" }).getByText("Extract…").click();
  await playground.button("+ queries").click();
  await expect(page.getByRole("dialog")).toContainText("it shows the same fault");
  await playground.button("Open it here").click();
  await expect(playground.box("queries")).toHaveAccessibleName(/linear/);
  await expect(playground.box("values")).toHaveCount(0);
  await expect(playground.findings).toContainText("scores (matmul) overflows float16");
});

test("a fix is for its column's own parameters, and for the output that it shows", async ({
  playground,
  page,
}) => {
  const formula = [
    "n = param(2, 1, 400)",
    "power = exp(ones(1) * 20)",
    "square = (ones(1) * n) ** 2",
    "output(back=log(power), root=sqrt(square))",
  ];
  const snapshot = {
    model: { name: "two.ulp", content: new Blob([formula.join("\n")]) },
    columns: [{ plan: "float16", nodes: [], keep: [], parameters: { n: 300 }, output: "root" }],
  };
  await page.goto(await writeLink(snapshot, page.url(), NO_EXAMPLES));
  await expect(playground.findings).toContainText("square overflows");
  await playground.button("Find the cheapest fix").click();
  await expect(page.getByRole("group", { name: "Kept in float32" })).toHaveText("◆ square◆ root");
  await expect(playground.header("float16 + 2 nodes, root, n=300")).toContainText("Same values");
});
