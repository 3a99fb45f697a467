import { expect, type Locator } from "@playwright/test";
import { EXTERNAL_WEIGHTS, weightedSum } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";
import { test as hosted, paste } from "./sharing.ts";

const WHOLLY = { ratio: 0.99 };

async function widthOf(locator: Locator): Promise<number> {
  return (await locator.boundingBox())?.width ?? 0;
}

test("a small laptop shows the ways in, each verdict, the fix and whole heat maps", async ({
  playground,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  for (const name of ["Your model…", "More examples", "Take a lesson", "Find the cheapest fix"]) {
    await expect(playground.button(name)).toBeInViewport(WHOLLY);
  }
  for (const title of ["declared", "bfloat16", "float16", "fp8"]) {
    await expect(playground.header(title)).toBeInViewport(WHOLLY);
  }
  await expect(playground.results).toContainText("1 of 4 columns fails");
  await expect(playground.inspector).toHaveCount(0);
  await playground.show("Heat map");
  await expect(page.locator(".heat-map").last()).toBeInViewport(WHOLLY);

  await playground.show("Decimals");
  for (const plan of ["e5m4", "e5m5", "e5m6"]) {
    await playground.addColumn(plan);
    await expect(playground.header(plan)).toContainText("error");
    await expect(playground.header(plan)).toBeInViewport(WHOLLY);
    await expect(page.getByRole("columnheader", { name: plan })).toBeInViewport({ ratio: 0.95 });
  }
});

test("the keyboard resizes panels for good, and lets one fill the window", async ({
  playground,
  page,
}) => {
  const model = page.locator(".model");
  const usual = await widthOf(model);
  await page.getByRole("separator", { name: "Width of the results" }).press("ArrowLeft");
  await expect.poll(() => widthOf(model)).toBeGreaterThan(usual);
  const moved = await widthOf(model);
  await page.reload();
  await expect.poll(() => widthOf(model)).toBeCloseTo(moved, 0);

  await playground.button("Fill the window with the model").press("Enter");
  await expect.poll(() => widthOf(model)).toBeGreaterThan(1400);
  await expect(playground.findings).toBeHidden();
  await page.keyboard.press("Escape");
  await playground.button("Fill the window with the results").click();
  await expect(model).toBeHidden();
  await playground.button("Show scores").click();
  await expect(playground.box("scores")).toBeVisible();
});

test("in a frame, a lesson's result is in view after the prediction and each fix", async ({
  playground,
  page,
}) => {
  await page.setViewportSize({ width: 760, height: 640 });
  await page.goto("/?embed#lesson/attention-scores");
  await page.getByRole("radio", { name: "Both" }).check();
  const steps = [
    ["Check my prediction", "bfloat16 raises no alarm"],
    ["Apply the fix", "In float16 the scores are now"],
    ["Apply the fix", "Fix 2 of 2"],
  ] as const;
  for (const [button, text] of steps) {
    await playground.button(button).click();
    await expect(page.getByText(text)).toBeInViewport(WHOLLY);
    await expect(playground.row("p[1]").last()).toBeInViewport({ ratio: 0.9 });
  }
});

hosted(
  "a pasted address is fetched on request, with its external data",
  async ({ visit, host }) => {
    host.files.set("/models/my%20sum.onnx", weightedSum([1, 3], "sum.data"));
    host.files.set("/models/sum.data", Buffer.from(EXTERNAL_WEIGHTS));
    host.files.set("/models/about.html", "<p>A model</p>");
    const playground = await visit("/");
    const { page } = playground;

    await expect(playground.status).toContainText("11 nodes");
    await paste(playground, `${host.origin}/models/about.html`);
    await expect(page.getByRole("dialog")).toContainText("Fetch from 127.0.0.1");
    expect(host.requests).toEqual([]);
    await playground.button("Fetch and open").click();
    await expect(page.getByRole("alert")).toContainText("that is a web page");
    await playground.button("Cancel").click();

    await paste(playground, `${host.origin}/models/my%20sum.onnx`);
    await playground.button("Fetch and open").click();
    await expect(page.locator(".file-name")).toHaveText("my sum.onnx");
    await expect(playground.header("declared")).toContainText("✓ within");
  },
);
