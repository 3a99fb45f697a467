import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";

const squares = (values: number[]) => [
  ...onnx({
    initializers: { w: tensor(values) },
    nodes: [node("s = Mul w w"), node("y = Sqrt s")],
  }),
];

test("Show selects an element at fault, and the table can list the worst first", async ({
  playground,
  page,
}) => {
  await playground.drop({ "m.onnx": squares([1, 2, 300, 3, 400, 33.3]) });
  await playground.button("Show s").first().click();
  await expect(playground.inspector.getByRole("heading")).toHaveText("s[4]");
  await playground.button("Worst first").click();
  await expect(page.locator(".values").getByRole("rowheader")).toHaveText([
    "[4]",
    "[2]",
    "[5]",
    "[3]",
    "[1]",
    "[0]",
  ]);
  await expect(playground.row("[2]").first()).toHaveText("90000");
  await playground.row("[2]").nth(1).click();
  await page.keyboard.press("ArrowDown");
  await expect(playground.inspector.getByRole("heading")).toHaveText("s[5]");
});

test("sizes that fail are a problem, and typing them loses no focus", async ({
  playground,
  page,
}) => {
  const model = onnx({ inputs: { a: ["rows"], b: ["others"] }, nodes: [node("y = MatMul a b")] });
  await playground.drop({ "m.onnx": [...model] });
  await playground.openTab("Inputs");
  const field = (name: string) =>
    page.getByRole("tabpanel", { name: "Inputs" }).getByRole("textbox", { name });
  await field("rows").fill("4");
  await page.keyboard.press("Tab");
  await expect(playground.status).toContainText("Cannot run with these inputs");
  await expect(page.getByRole("tab", { name: /^Problems 1/ })).toBeVisible();
  await expect(field("others")).toBeFocused();
  await expect(page.locator("main")).not.toContainText("--");

  // The fields that stand in for the results must outlast a first size that would do.
  await playground.results.getByRole("textbox", { name: "rows" }).fill("1");
  await page.keyboard.press("Tab");
  await page.keyboard.type("1", { delay: 700 });
  await expect(playground.results.getByRole("textbox", { name: "others" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(playground.status).toContainText("Verified and runnable");
});

test("a model says that it has the last one's columns, and Recent tells the two apart", async ({
  playground,
  page,
}) => {
  await playground.drop({ "model.onnx": squares([300]) });
  await playground.addColumn("float128");
  await expect(playground.header("float128")).toBeVisible();
  await playground.drop({ "model.onnx": squares([1, 2, 3]) });
  await expect(playground.results).toContainText("has the columns that model.onnx had");
  await playground.button("Use the defaults").click();
  await expect(playground.header("float128")).toHaveCount(0);

  await playground.choose("Recent", "Rename or delete…");
  const rows = page.getByRole("list", { name: "Works" }).getByRole("listitem");
  await expect(rows.nth(1)).toContainText(/bytes.*opened/);
  await rows.nth(1).getByRole("textbox").fill("before the fix");
  expect((await new AxeBuilder({ page }).include(".sheet").analyze()).violations).toEqual([]);
  await expect(page.locator(".app")).toHaveAttribute("data-storage", "stored");
  await page.reload();
  await playground.choose("Recent", "before the fix");
  await expect(playground.header("float128")).toBeVisible();
});
