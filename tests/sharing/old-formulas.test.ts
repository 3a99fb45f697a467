// ulpscope 0.1.0 made these fixtures and their words. In its formulas a list was a tensor.
import fs from "node:fs";
import { expect, test } from "vitest";
import { inRoot } from "../../tools/support/paths.js";
import { readDropped } from "../../web/opening/readDropped.ts";
import { columnOf } from "../../web/state/columns.ts";
import { snapshotOf } from "../../web/state/snapshots.ts";
import { update } from "../../web/state/update.ts";
import { initialWorkbench, type Work } from "../../web/state/workbench.ts";
import { createService } from "../../web/workers/service.ts";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import { strippedOf } from "../../workspace/sharing/contents.ts";
import { writeLink } from "../../workspace/sharing/links.ts";
import { accepted, engine } from "../api/results.ts";
import { BASE, examples, unpackedByHand, wordsOf } from "./support.ts";

interface Fixtures {
  readonly links: Record<string, { fragment: string; words: string[][]; nodes: string }>;
  readonly lesson: { file: object; fragment: string; words: string[][][] };
}

const fixture = (name: string) => fs.readFileSync(inRoot(`tests/fixtures/shared/${name}`));
const { links, lesson }: Fixtures = JSON.parse(String(fixture("formulas-v1.json")));
const core = createService(Promise.resolve(engine));
const start = initialWorkbench({ name: "first.ulp", text: "y = 1" });
const columns = [columnOf("float16"), columnOf("bfloat16")];

/** As the page opens a file that is dropped on it. */
async function open(content: string | Uint8Array<ArrayBuffer>): Promise<Work> {
  const { actions, complaints } = await readDropped(
    [new File([content], "f")],
    start.work,
    [],
    core,
  );
  expect(complaints).toEqual([]);
  return actions.reduce(update, start).work;
}

/** As its Share dialog does. */
async function share(work: Work): Promise<string> {
  const { copies } = accepted(await core.strip(snapshotOf({ work }), undefined));
  return writeLink(await strippedOf(copies, examples), BASE, examples);
}

const wordsIn = (work: Work) => wordsOf(engine, snapshotOf({ work }));
const formulasOf = ({ formula, fixes }: Lesson) => [
  formula,
  ...fixes.flatMap((fix) => fix.formula ?? []),
];

test.each(Object.entries(links))(
  "a link with %s keeps its words",
  async (_, { fragment, words }) => {
    const work = await open(BASE + fragment);
    expect(await wordsIn(work)).toEqual(words);
    expect(engine.upgradeFormula(work.text)).toBe(work.text);
  },
);

test("lists and aliases are rewritten with no new node, so a plan keeps the same ones", async () => {
  const needsNoProduct = ([name]: [string, unknown]) => !/mask|broadcast|NumPy/.test(name);
  for (const [, { fragment, nodes }] of Object.entries(links).filter(needsNoProduct)) {
    const names = engine.load((await open(BASE + fragment)).text).nodes.map(({ name }) => name);
    expect(names.join(" ")).toBe(nodes);
  }
});

test("a workspace file keeps its words", async () => {
  const work = await open(fixture("list-times-number.ulpscope"));
  expect(work.text).toBe("x = [0.1, 2, 3]\ny = copy(x) * 2");
  expect(await wordsIn(work)).toEqual(links["a list times a number"]?.words);
});

test.each([
  ["link", BASE + lesson.fragment],
  ["file", JSON.stringify(lesson.file)],
])("each step of a lesson in a %s keeps its words", async (_, content) => {
  const work = await open(content);
  const formulas = work.study ? formulasOf(work.study.lesson) : [];
  expect(work.text).toBe(formulas[0]);
  const words = await Promise.all(formulas.map((text) => wordsIn({ ...work, text })));
  expect(words).toEqual(lesson.words);
});

test("a lesson file that runs is left as it is, and so is its link", async () => {
  const formula = "y = sum([0.1] * 1000)";
  const work = await open(JSON.stringify({ ...lesson.file, formula }));
  expect(work.text).toBe(formula);
  expect((await open(await share(work))).study?.lesson.formula).toBe(formula);
});

test.each([
  ["y = sum([0.1] * 1000)", true],
  ["x = [1, 2]\ny = x * 2", true],
  ["x = [1, 2]\ny = x * 0.5 - x * -2", false],
  ["y = [1, 2] + [3, 4, 5]", false],
  ["x = ones(2)\ny = x\ny += 1", false],
  ["y = np.e +", false],
])("a new link to %j opens as written, and has a marker: %s", async (text, isMarked) => {
  const link = await share({ ...start.work, text, columns });
  expect(unpackedByHand(link).includes('"formulaVersion":2')).toBe(isMarked);
  expect((await open(link)).text).toBe(text);
});

test("no example is rewritten", async () => {
  for (const name of fs.readdirSync(inRoot("examples")).filter((file) => file.endsWith(".ulp"))) {
    const text = (await examples(name)) ?? "";
    expect(engine.upgradeFormula(text)).toBe(text);
  }
});
