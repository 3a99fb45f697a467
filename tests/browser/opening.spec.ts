import { expect } from "@playwright/test";
import * as fixtures from "../fixtures/artifacts.ts";
import { test } from "./playground.ts";

test("the page opens on an example that has been run", async ({ playground }) => {
  await expect(playground.status).toContainText("Verified and runnable");
  await expect(playground.row("[0, 0]")).toHaveText(Array(5).fill(/^-?\d/));
  await expect(playground.results).toContainText(/float16.*overflow, first at node 1/);
});

test("a dropped artifact shows its words and its errors", async ({ playground }) => {
  await playground.drop({ "sums.json": fixtures.ROW_SUMS });
  await expect(playground.status).toContainText("2 nodes");
  await expect(playground.row("[0]")).toHaveText(["258", "258", "256", "258", /^2[56]\d$/]);
  // The error is 2 / hypot(258, 0.875).
  await expect(playground.header("bfloat16")).toContainText(/2\.1 digits.*error 7\.8e-3.*inexact/);
  await expect(playground.header("float16")).toContainText(/error 0.*flags: none/);

  await playground.showWords();
  const columns = Object.values(fixtures.ROW_SUM_WORDS);
  for (const index of [0, 1]) {
    await expect(playground.row(`[${index}]`)).toHaveText(
      columns.map((words) => `${words[index]}`),
    );
  }
});

test("a broken artifact shows its error, and runs once mended", async ({ playground, page }) => {
  await playground.drop({ "broken.json": fixtures.BAD_PRODUCT });
  await expect(playground.status).toContainText("Invalid · 1 error");
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toContainText('"id":1');

  await page.getByRole("tab", { name: "Inputs" }).click();
  await playground.button(/Error node 1, line 3:.*matmul.*\[2, 3\]/).click();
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
  await playground.source.fill(fixtures.ROW_SUMS.replace("0x43800000", "0x3f800000"));
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("3"));

  await playground.drop({ "picture.png": [0x89, 0x50, 0x4e, 0x47] });
  await expect(page.getByRole("alert")).toContainText("picture.png was not opened");
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("3"));

  await playground.drop({ "notes.txt": "not JSON" });
  await playground.button("Back to sums.json").click();
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("3"));
});

test("made-up inputs are said to be so, until real ones are dropped", async ({ playground }) => {
  await playground.drop({ "bare.json": fixtures.ROW_SUMS_WITHOUT_ARGUMENTS });
  await expect(playground.results).toContainText("These inputs are made up");

  await playground.drop({ "cut.json": fixtures.ONE_TO_SIX.slice(0, 30) });
  await expect(playground.results).toContainText("The inputs in cut.json cannot be used");

  await playground.drop({ "real.json": fixtures.ONE_TO_SIX });
  await expect(playground.row("[1]")).toHaveText(Array(5).fill("15"));
  await expect(playground.results).toContainText("Inputs from real.json");
  await expect(playground.results).not.toContainText("made up");
});

test("markup in a file stays text", async ({ playground, page }) => {
  await playground.drop({ "<i>name.json": fixtures.withUnknownKind("<i>kind</i>") });
  await expect(playground.results).toContainText("<i>name.json");
  await expect(playground.results).toContainText("<i>kind</i>");
  await expect(page.locator("i")).toHaveCount(0);
});
