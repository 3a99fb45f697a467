import { expect } from "@playwright/test";
import * as fixtures from "../fixtures/artifacts.ts";
import { test } from "./playground.ts";

test("the page opens on an example that has been run", async ({ playground }) => {
  await expect(playground.status).toContainText("Verified and runnable");
  await expect(playground.header("float16")).toContainText("NaN or ∞");
  await expect(playground.findings).toContainText("scores (matmul) overflows float16");
  await expect(playground.page.getByText("Drop a model, or paste its address")).toBeVisible();
});

test("a pasted model, its inputs and its columns outlast a reload", async ({
  playground,
  page,
}) => {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, fixtures.ROW_SUMS_WITHOUT_ARGUMENTS);
  await expect(playground.status).toContainText("2 nodes");
  await playground.drop({ "real.json": fixtures.ONE_TO_SIX });
  await playground.choose("fp8", "Remove");
  await expect(playground.row("[1]")).toHaveText(Array(4).fill("15"));
  await expect(page.locator('[data-storage="stored"]')).toBeVisible();
  await page.reload();
  await expect(playground.row("[1]")).toHaveText(Array(4).fill("15"));
});

test("the examples that have inputs of their own run on them", async ({ playground }) => {
  await playground.choose("Examples", "Handwritten digits");
  // scikit-learn scores the classifier at 0.99 on these images.
  await expect(playground.header("float64")).toContainText("accuracy 99%");
  await playground.choose("Examples", "A training step");
  await expect(playground.results).toContainText("Inputs from training-step.inputs.json");
  await expect(playground.header("bfloat16")).toContainText("✕ over");
  await playground.choose("Output 0", "Output 3");
  await expect(playground.results).toContainText("1 element");
});

test("a broken artifact shows its error, and runs once mended", async ({ playground, page }) => {
  await playground.drop({ "broken.json": fixtures.BAD_PRODUCT });
  await expect(playground.status).toContainText("Invalid · 1 error");
  await expect(playground.box("input 0")).toBeVisible();

  await playground.openTab("Inputs");
  await playground.button(/Error node 1, line 3:.*matmul.*\[2, 3\]/).click();
  await expect(playground.box("matmul 1")).toHaveAttribute("aria-pressed", "true");
  await expect(playground.box("matmul 1")).toContainText("✕ error");
  await playground.openTab("Source");
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toContainText('"id":1');
  await playground.button(/Error node 1, line 3:/).click();
  await expect(playground.source).toBeFocused();
  await expect(page.locator(".cm-activeLine")).toContainText("matmul");

  await playground.source.getByText('"matmul"').dblclick();
  await page.keyboard.type("add");
  await expect(playground.status).toContainText("Verified and runnable");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(playground.row("[1, 2]")).toHaveText(Array(5).fill(/\d/));
});

test("a picked model without weights is valid but not runnable", async ({ playground, page }) => {
  const chooser = page.waitForEvent("filechooser");
  await playground.button("Open…").click();
  const buffer = Buffer.from(fixtures.NO_WEIGHTS);
  await (await chooser).setFiles({ name: "bare.json", mimeType: "application/json", buffer });
  await expect(playground.status).toContainText("Valid but not runnable");
  await expect(playground.button(/Warning node 1.*weight/)).toBeVisible();
});

test("bad files do not cost the work that is open", async ({ playground, page }) => {
  await playground.drop({ "sums.json": fixtures.ROW_SUMS });
  await expect(playground.status).toContainText("2 nodes");
  await playground.openTab("Source");
  await playground.source.fill(fixtures.ROW_SUMS.replace("0x43800000", "0x3f800000"));
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("3"));

  // The editor would take the file itself if the page did not.
  await playground.drop({ "picture.png": [0x89, 0x50, 0x4e, 0x47] }, ".cm-content");
  await expect(page.getByRole("alert")).toContainText("picture.png was not used");
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("3"));

  await playground.drop({ "notes.txt": "not JSON" });
  await playground.button("Back to sums.json").click();
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("3"));
});

test("made-up inputs are said to be so, until real ones are dropped", async ({ playground }) => {
  await playground.drop({ "bare.json": fixtures.ROW_SUMS_WITHOUT_ARGUMENTS });
  await expect(playground.results).toContainText("These inputs are random");

  await playground.drop({ "cut.json": fixtures.ONE_TO_SIX.slice(0, 30) });
  await expect(playground.results).toContainText("The inputs in cut.json cannot be used");

  await playground.drop({ "real.json": fixtures.ONE_TO_SIX });
  await expect(playground.row("[1]")).toHaveText(Array(5).fill("15"));
  await expect(playground.results).toContainText("Inputs from real.json");
  await expect(playground.results).not.toContainText("are random");
});

test("markup in a file stays text", async ({ playground, page }) => {
  await playground.drop({ "<i>name.json": fixtures.withUnknownKind("<i>kind</i>") });
  await expect(playground.results).toContainText("<i>name.json");
  await expect(playground.results).toContainText("<i>kind</i>");
  await expect(page.locator("i")).toHaveCount(0);
});
