import { expect } from "@playwright/test";
import { node, onnx } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";

/** Negates x so many times. The nodes are called what `nameOf` says. */
function chain(length: number, nameOf: (step: number) => string): number[] {
  const nodes = Array.from({ length }, (_, step) =>
    node(`v${step + 1} = Neg v${step}`, { name: nameOf(step) }),
  );
  return [...onnx({ inputs: { v0: [1] }, nodes })];
}

test("the cause leads to its node, whose tensor is shown, and wider nodes mend it", async ({
  playground,
  page,
}) => {
  await expect(playground.box("scores")).toContainText("cause: overflow");
  await expect(playground.box("context")).toContainText("affected");
  await expect(playground.box("keys")).toContainText(/f32 8×16.*e-4/);

  await playground.button("Show scores").click();
  await expect(playground.box("scores")).toHaveAttribute("aria-pressed", "true");
  await expect(playground.results).toContainText("64 elements");
  await expect(playground.row("[0, 0]")).toHaveText(Array(5).fill(/./));

  // The scores pass 65,504 until they have been scaled, so both nodes need the range.
  await playground.button("float32").click();
  await playground.box("scaled").click();
  await playground.button("float32").click();
  await expect(playground.header("float16 + 2 nodes")).toContainText("✓ within");
  await expect(playground.box("scores")).toContainText("◆");

  await page.getByLabel("Error made in").selectOption("declared");
  await expect(playground.box("keys")).toContainText(/e-[78]/);
});

test("repeated blocks are one box, which unfolds to modules and then to nodes", async ({
  playground,
  page,
}) => {
  await playground.drop({ "m.onnx": chain(80, (step) => `/block${step >> 4}/Neg_${step}`) });
  await expect(playground.box("block0–4")).toContainText("5 × 16 nodes");
  await playground.box("block0–4").press("Enter");
  await expect(playground.box("block0")).toBeFocused();
  await playground.box("block0").click();
  await playground.box("/block0/Neg_1").click();
  await playground.button("Fold block0").click();
  await expect(playground.box("block0")).toContainText("16 nodes");

  // The overview leads into one block, and the others stay folded around it.
  await playground.button("Fold all").click();
  await page.getByRole("slider", { name: "overview" }).getByText("block2").click();
  await expect(playground.box("/block2/Neg_32")).toHaveAttribute("aria-pressed", "true");
  await expect(playground.box("/block2/Neg_32")).toBeInViewport();
  await playground.box("/block2/Neg_32").press("-");
  await expect(playground.box("block0–4")).toBeFocused();
  await expect(page.getByRole("slider", { name: "Node in the picture" })).toContainText("block3");
});

test("a large graph is drawn only where it is seen, and search centres any node", async ({
  playground,
  page,
}) => {
  await playground.drop({ "m.onnx": chain(600, (step) => `n${step}`) });
  await expect(playground.box("n1")).toBeInViewport();
  await page.getByRole("combobox", { name: "Find a node" }).fill("n500");
  await page.keyboard.press("Enter");
  await expect(playground.box("n500")).toBeInViewport();
  expect(await page.locator(".box").count()).toBeLessThan(40);

  await playground.box("n500").focus();
  await page.keyboard.press("ArrowDown");
  await expect(playground.box("n501")).toBeFocused();
  await playground.box("n501").hover();
  await page.mouse.wheel(0, 700);
  await expect(playground.box("n510")).toBeInViewport();
  const before = await playground.box("n510").boundingBox();
  await playground.button("Zoom out").click();
  await expect
    .poll(async () => (await playground.box("n510").boundingBox())?.width)
    .toBeLessThan(before?.width ?? 0);
});
