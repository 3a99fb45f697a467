import { readdirSync, readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { LESSON_TABLES } from "../fixtures/lesson-tables.ts";
import { type Playground, test } from "./playground.ts";

const LESSONS = readdirSync("lessons")
  .toSorted()
  .map((file) => JSON.parse(readFileSync(`lessons/${file}`, "utf8")));

/** The columns of one output, as the table has them, less the reference. */
async function columnsOf({ results }: Playground, output: string): Promise<string[][]> {
  const skipped = await results.locator('[data-title="float64"]').count();
  const rows = await results
    .locator("tbody tr:has(td)")
    .evaluateAll((found) => found.map((row) => [...row.children].map((cell) => cell.textContent)));
  // Where columns choose their outputs, the rows have no name.
  const own = rows.filter(([label]) => [output, ""].includes(label?.replace(/\[.*/, "") ?? ""));
  const places = [...(own[0]?.keys() ?? [])].slice(1 + skipped);
  return places.map((place) => own.flatMap((row) => row[place] || []));
}

async function openLesson(playground: Playground, title: string) {
  await playground.button("Lessons").click();
  // The index is not about the work behind it.
  await expect(playground.status).toHaveCount(0);
  await playground.page.getByRole("link", { name: title }).click();
}

// One page walks several lessons, since opening it costs more than a lesson does.
for (const first of [0, 5, 10]) {
  test(`lessons ${first + 1} to ${first + 5} of 15 lead from a question to its reason`, async ({
    playground,
    page,
  }) => {
    const panel = page.getByRole("region", { name: "Lesson", exact: true });
    await openLesson(playground, LESSONS[first].title);
    for (const [place, [name, steps]] of [...Object.entries(LESSON_TABLES).entries()].slice(
      first,
      first + 5,
    )) {
      const { title, answer } = LESSONS[place];
      await expect(panel.getByRole("heading", { level: 2 })).toContainText(title);
      await expect(page).toHaveURL(new RegExp(`#lesson/${name}$`));
      await expect(playground.results.getByRole("cell").first()).toHaveText("?");
      await panel.getByRole("radio").nth(answer).check();
      await playground.button("Check my prediction").click();
      await expect(panel).toContainText("As you predicted");
      for (const [step, rows] of steps.entries()) {
        if (step > 0) {
          await playground.button("Apply the fix").click();
        }
        for (const [output, cells] of Object.entries(rows)) {
          const wanted = cells.split("|").map((cell) => cell.trim().split(/\s+/));
          await expect.poll(() => columnsOf(playground, output), `${name} ${step}`).toEqual(wanted);
        }
      }
      await expect(panel.getByRole("heading", { name: "Why" })).toBeVisible();
      await expect(panel.locator(".quoted", { hasText: "…" })).toHaveCount(0);
      await expect(panel.locator(".bad")).toHaveCount(0);
      if (place + 1 < LESSONS.length) {
        await panel.getByRole("link", { name: /^Next: / }).click();
      }
    }
  });
}

test("no panel gives the answer away, and a lesson can be followed by keyboard", async ({
  playground,
  page,
}) => {
  await openLesson(playground, "Attention scores");
  await playground.button("View").click();
  for (const name of ["Inspector", "Range", "Error through the graph", /^Plot/]) {
    await page.getByRole("menuitemcheckbox", { name }).click();
  }
  await page.keyboard.press("Escape");
  await playground.openTab("Graph");
  await playground.box("products").click();
  await expect(playground.row("[0]")).toHaveText(["?", "?", "?", "?"]);
  await expect(page.locator("main")).not.toContainText(/NaN|Infinity|overflow|cause|65504|\de-\d/);
  await playground.openTab("Formula");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.getByRole("radio", { name: "Both" }).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Result", exact: true })).toBeFocused();
  await expect(page.locator(".judgement")).toContainText(/You predicted: Only bfloat16.*Neither/);
  await expect(playground.row("[0]")).toHaveText(["65536", "65536", "Infinity", "65536"]);
  await expect(playground.findings).toContainText("overflows float16");
  await expect(page.getByRole("region", { name: "Plot" }).getByRole("img")).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Fix 1 of 2" })).toBeFocused();
  await expect(playground.source).toContainText("K @ (q * 0.125)");

  await page.getByRole("link", { name: "Previous" }).click();
  await expect(page).toHaveURL(/#lesson\/accumulator$/);
  await expect(playground.inspector).toHaveCount(0);
});

test("a fix can be made by hand, and other changes do not belie the text", async ({
  playground,
  page,
}) => {
  const panel = page.getByRole("region", { name: "Lesson", exact: true });
  await openLesson(playground, "Loss scaling");
  await playground.button("Just show me").click();
  const slider = page.getByRole("slider", { name: "S" });
  await slider.fill("5");
  await expect(panel).toContainText("your own changes");
  await expect(playground.row("g[2]").nth(1)).not.toHaveText("0");
  await expect(panel).toContainText("float16 gives [0.0004, 1.19e-7, 0]");
  await slider.fill("10");
  await expect(panel).toContainText("float16 recovers both: [0.0004, 1e-7, 1e-8]");
  await expect(panel).not.toContainText("your own changes");

  await playground.write("g = 7");
  await expect(playground.row("g")).toHaveText(["7", "7", "7"]);
  await playground.button("Undo my changes").click();
  await expect(playground.row("g[2]").nth(1)).toHaveText("1.00117177e-8");
  await playground.source.press("ControlOrMeta+z");
  await expect(playground.source).toHaveText("g = 7");
});

test("a teacher writes a lesson, and the class opens its link", async ({
  playground,
  page,
  browser,
}) => {
  await playground.button("New formula").click();
  await playground.write("y = (256 + 1) - 256");
  await playground.button("Write a lesson").click();
  await playground.button("Link for the class").click();
  await expect(page.getByRole("dialog")).toContainText(/not ready.*no title.*no question/);
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await page.getByLabel("Title").fill("One more");
  await page.getByLabel("Question").fill("What is <b>left</b>?");
  await page.getByLabel("What the result shows").fill("It is {y in bfloat16}, {z in bfloat16}");
  await expect(page.locator(".preview")).toContainText(/It is 0, \[z in bfloat16: .*z/);
  await page.getByLabel("What the result shows").fill("It is {y in bfloat16}.");
  await playground.button("+ Add a fix").click();
  await playground.write("y = (256 - 256) + 1");
  await page.getByLabel("What to do").fill("Subtract first.");
  await page.getByLabel("What the result shows").fill("Now it is {y in bfloat16}.");
  await page.getByLabel("Why it happens").fill("257 needs nine bits.");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  const saving = page.waitForEvent("download");
  await playground.button("Save as a file").click();
  const file = readFileSync(await (await saving).path(), "utf8");
  expect(JSON.parse(file)).toMatchObject({ formula: ["y = (256 + 1) - 256"], title: "One more" });
  await playground.button("Link for the class").click();
  const field = page.getByRole("dialog").getByRole("textbox").first();
  await expect(field).toHaveValue(/^http/);

  const learner = await browser.newPage();
  await learner.goto(await field.inputValue());
  const panel = learner.getByRole("region", { name: "Lesson", exact: true });
  await expect(panel).toContainText("What is <b>left</b>?");
  await expect(panel.getByRole("button", { name: /^Edit/ })).toHaveCount(0);
  await panel.getByRole("textbox", { name: "Your prediction" }).fill("one");
  await learner.keyboard.press("Enter");
  await expect(panel).toContainText(/You predicted: one.*It is 0\./);
  await panel.getByRole("button", { name: "Apply the fix" }).click();
  await expect(panel).toContainText(/Now it is 1\..*257 needs nine bits\./);
  await learner.close();
});
