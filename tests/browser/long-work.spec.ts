import { expect, type Page } from "@playwright/test";
import { ROW_SUMS } from "../fixtures/artifacts.ts";
import { node, onnx } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";

/** The next run of a float16 column never answers, or its worker dies. No clock is involved. */
async function spoilNextRun(page: Page, how: "hang" | "crash"): Promise<void> {
  await page.evaluate((fate) => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (this: Worker, message, ...rest: unknown[]) {
      const isRun = message.path?.[0] === "compare";
      if (!isRun || !message.argumentList[1].value.plans[0].startsWith("float16")) {
        Reflect.apply(post, this, [message, ...rest]);
        return;
      }
      Worker.prototype.postMessage = post;
      if (fate === "crash") {
        this.dispatchEvent(new ErrorEvent("error", { message: "Out of memory" }));
      }
    };
  }, how);
}

test("columns fill in one by one, and a run can be cancelled and resumed", async ({
  playground,
  page,
}) => {
  await spoilNextRun(page, "hang");
  await playground.drop({ "sums.json": ROW_SUMS });
  // On a machine with several cores, the column after it does not wait.
  await expect(playground.row("[0]")).toHaveText(["258", "258", "258", "", /^(258)?$/]);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await playground.button("Cancel").click();
  await expect(playground.header("float16")).toContainText("Not run");
  await playground.button("Resume").click();
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("258"));
});

test("a newer model takes over from a run that is still going", async ({ playground, page }) => {
  await spoilNextRun(page, "hang");
  await playground.drop({ "sums.json": ROW_SUMS });
  await expect(playground.results).toContainText("Running float16");
  await playground.drop({ "ones.json": ROW_SUMS.replace("0x43800000", "0x3f800000") });
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("3"));
});

test("a worker that runs out of memory is reported and replaced", async ({ playground, page }) => {
  await spoilNextRun(page, "crash");
  await playground.drop({ "sums.json": ROW_SUMS });
  await expect(playground.findings).toContainText("float16: The core ran out of memory");
  await expect(playground.row("[0]")).toHaveText(["258", "258", "258", "", "258"]);
  await playground.button("Try again").click();
  await expect(playground.row("[0]")).toHaveText(Array(5).fill("258"));
});

test("a model that would take minutes waits to be asked", async ({ playground }) => {
  // 400 products of 2,048 × 2,048 matrices are 3.4e12 multiply-adds.
  const nodes = Array.from({ length: 400 }, (_, step) => node(`v${step + 1} = MatMul v${step} v0`));
  await playground.drop({ "m.onnx": [...onnx({ inputs: { v0: [2048, 2048] }, nodes })] });
  await expect(playground.results).toContainText(/may take about \d+ minutes/);
  await expect(playground.header("declared")).toContainText("Not run");
  await playground.button("Run it").click();
  await playground.button("Cancel").click();
  await expect(playground.results).toContainText("Cancelled");
});
