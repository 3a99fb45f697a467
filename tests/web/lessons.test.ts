// The built-in lessons, run as the page runs them. The figures were computed apart from ulpscope,
// with NumPy and ml_dtypes and again with MPFR.
import { describe, expect, test } from "vitest";
import { listedOutputs } from "../../web/bench/chosenOutputs.ts";
import { viewColumns } from "../../web/bench/columnViews.ts";
import { verdictOf } from "../../web/results/verdict.ts";
import { CATALOGUE, lessonNamed } from "../../web/state/lessonCatalogue.ts";
import { fullDecimals } from "../../web/workers/decimals.ts";
import { quotedValues } from "../../web/workers/quoting.ts";
import { paragraphsOf, quotesOf } from "../../workspace/lessons/markup.ts";
import { setupAt } from "../../workspace/lessons/steps.ts";
import { accepted, engine, numbersOf } from "../api/results.ts";
import { LESSON_TABLES } from "../fixtures/lesson-tables.ts";
import { connect } from "./core.ts";

const lessonOf = (name: string) => lessonNamed(name) ?? expect.unreachable(`no lesson ${name}`);

/** What the table lists for each output, in the columns after the reference. */
async function tableAt(name: string, step: number) {
  const { formula, parameters, columns } = setupAt(lessonOf(name), step);
  const evaluation = await connect().finish(formula, columns, { parameters, seeksCauses: false });
  const views = viewColumns(columns, new Map(), [], evaluation).slice(1);
  const rows = listedOutputs(evaluation.report, columns).map((output) => [
    evaluation.report.outputNames[output],
    views.map(({ outputs }) =>
      fullDecimals(engine, outputs?.[output]?.tensor ?? expect.unreachable()),
    ),
  ]);
  return Object.fromEntries(rows);
}

test("the lessons keep their names, which links hold, and their order", () => {
  expect(CATALOGUE.map(({ name }) => name)).toEqual(Object.keys(LESSON_TABLES));
  expect(CATALOGUE.map(({ number }) => number).join(" ")).toBe(
    "1 2 3a 3b 4 5 6 7 8 9 10 11 12 13 14 15 16 17",
  );
});

describe.each(Object.entries(LESSON_TABLES))("%s", (name, steps) => {
  test.each([...steps.entries()])("step %i shows its table", async (step, rows) => {
    expect(lessonOf(name).fixes).toHaveLength(steps.length - 1);
    const table = await tableAt(name, step);
    for (const [output, cells] of Object.entries(rows)) {
      const columns = cells.split("|").map((cell) => cell.trim().split(/\s+/));
      expect(table[output], output).toEqual(columns);
    }
  });

  test("a quoted output is what the table shows, at the last step", async () => {
    const step = steps.length - 1;
    const setup = setupAt(lessonOf(name), step);
    const [first = "", cells = []] = Object.entries<string[][]>(await tableAt(name, step))[0] ?? [];
    const quotes = setup.columns.map(({ title, plan, output }) => ({
      expression: output ?? first,
      column: title ?? plan,
      digits: null,
    }));
    const texts = quotedValues(engine, setup, quotes).map((value) => accepted(value).text);
    expect(texts.map((text) => text.replace(/[[\]]/g, "").split(", "))).toEqual(cells);
  });

  test("every value that its text quotes can be worked out", () => {
    const lesson = lessonOf(name);
    const results = [lesson, ...lesson.fixes].map(({ result }) => result);
    for (const [step, result] of results.entries()) {
      const text = step === lesson.fixes.length ? `${result}\n${lesson.reason}` : result;
      const quotes = quotesOf(paragraphsOf(text));
      expect(quotes.length).toBeGreaterThan(0);
      expect(quotes).toHaveLength(text.split("{").length - 1);
      for (const value of quotedValues(engine, setupAt(lesson, step), quotes)) {
        expect(accepted(value).text).not.toBe("");
      }
    }
  });
});

describe.each(CATALOGUE.filter(({ lesson }) => lesson.panels.includes("reference")))(
  "the verdicts of $name",
  ({ lesson }) => {
    async function viewsAt(step: number) {
      const { formula, parameters, columns } = setupAt(lesson, step);
      const seeksCauses = lesson.panels.includes("findings");
      const evaluation = await connect().finish(formula, columns, { parameters, seeksCauses });
      return viewColumns(columns, new Map(), [], evaluation).slice(1);
    }

    test("pass float32, which the text takes as right, and blame only named values", async () => {
      const views = await viewsAt(0);
      expect(views[0]?.comparison).toMatchObject({ withinLimit: true });
      for (const { comparison } of views) {
        expect(String(comparison?.cause?.name)).toMatch(/^\w+$/);
      }
    });

    test("do not fail a fix for an output that it was not meant to mend", async () => {
      for (const view of await viewsAt(lesson.fixes.length)) {
        expect(verdictOf(view, 0, false).standing).not.toContain("elsewhere");
      }
    });
  },
);

test("the two routes to bfloat16 disagree for one float32 in sixteen", () => {
  const lesson = lessonOf("double-rounding");
  const values = quotedValues(engine, setupAt(lesson, 1), quotesOf(paragraphsOf(lesson.reason)));
  expect(values).toMatchObject([{ text: "524288" }, { text: "8388608" }]);
});

test("stochastic rounding has a mean of 1.5 and a deviation of 0.0585, and repeats", async () => {
  const model = engine.load(setupAt(lessonOf("small-updates"), 3).formula);
  const ends = Array.from({ length: 100 }, (_, seed) => {
    const { outputs } = accepted(model.run({ plan: `bfloat16,round=stochastic,seed=${seed}` }));
    return numbersOf(engine.cast(outputs[0] ?? expect.unreachable(), "float64").tensor)[0] ?? 0;
  });
  const average = (values: number[]) => values.reduce((sum, x) => sum + x) / values.length;
  expect(Math.abs(average(ends) - 1.5)).toBeLessThan(0.02);
  expect(Math.sqrt(average(ends.map((end) => (end - 1.5) ** 2)))).toBeCloseTo(0.0585, 1.5);
  const { w } = await tableAt("small-updates", 3);
  expect(w.map(Number)).toEqual(ends.slice(0, 3));
});
