// The format of a lesson. Teachers keep lessons in files and links, so version 1 can only grow.
import * as v from "valibot";
import { withStoredPresets } from "./presets.ts";

export const LESSON_FORMAT = "ulpscope.lesson.v1";

export const MOST_CHARACTERS = 100_000;
export const MOST_ITEMS = 32;

/** JSON has no strings of several lines, so a file may list the lines. */
const Text = v.pipe(
  v.union([v.string(), v.array(v.string())], "expected a text, or a list of its lines"),
  v.transform((text) => (typeof text === "string" ? text : text.join("\n"))),
  v.maxLength(MOST_CHARACTERS),
);

export function listOf<Item extends v.GenericSchema>(item: Item, most = MOST_ITEMS) {
  return v.pipe(v.array(item), v.maxLength(most), v.readonly());
}

export const ParametersSchema = v.record(v.string(), v.pipe(v.number(), v.finite()));

const Rule = v.strictObject({
  name: v.optional(v.string()),
  scope: v.optional(v.string()),
  operator: v.optional(v.string()),
  plan: v.string(),
});

const Finite = v.pipe(v.number(), v.finite());
const Range = v.strictObject({ name: v.string(), least: Finite, greatest: Finite });

/** A bare plan stands for a column with nothing else to say. */
export const ColumnSchema = v.pipe(
  v.unknown(),
  v.transform((column) => (typeof column === "string" ? { plan: column } : column)),
  v.strictObject({
    plan: v.string(),
    nodes: v.optional(v.pipe(v.array(Rule), v.readonly()), []),
    keep: v.optional(v.pipe(v.array(v.string()), v.readonly()), []),
    ranges: v.optional(v.pipe(v.array(Range), v.nonEmpty(), v.readonly())),
    title: v.optional(v.string()),
    parameters: v.optional(ParametersSchema),
    output: v.optional(v.string()),
  }),
  v.transform((column) => withStoredPresets(column)),
);

/** Whatever a fix leaves out stays as it was before. */
const Fix = v.strictObject({
  advice: Text,
  formula: v.optional(Text),
  parameters: v.optional(ParametersSchema),
  columns: v.optional(listOf(ColumnSchema)),
  result: v.optional(Text, ""),
});

export const LESSON_PANELS = [
  "reference",
  "findings",
  "plot",
  "errors",
  "range",
  "inspector",
] as const;

export const LessonSchema = v.pipe(
  v.strictObject({
    format: v.literal(LESSON_FORMAT),
    title: Text,
    question: Text,
    choices: v.optional(listOf(Text), []),
    answer: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
    formula: Text,
    parameters: v.optional(ParametersSchema, {}),
    columns: listOf(ColumnSchema),
    limit: v.optional(v.pipe(v.number(), v.finite(), v.minValue(0))),
    panels: v.optional(listOf(v.picklist(LESSON_PANELS)), ["reference"]),
    result: v.optional(Text, ""),
    fixes: v.optional(listOf(Fix), []),
    reason: v.optional(Text, ""),
  }),
  v.forward(
    v.check(
      ({ choices, answer }) => answer === undefined || answer < choices.length,
      "expected the place of one of the choices, counted from 0",
    ),
    ["answer"],
  ),
);

export type Lesson = v.InferOutput<typeof LessonSchema>;

/** How far someone has come with a lesson. */
export const ProgressSchema = v.object({
  /** The place of a choice, the learner's own words, or null for none. */
  prediction: v.nullable(v.union([v.number(), v.string()])),
  isRevealed: v.boolean(),
  /** How many fixes have been applied. */
  step: v.pipe(v.number(), v.integer(), v.minValue(0)),
  /** The workbench then edits the lesson itself, at `step`. */
  isWriting: v.boolean(),
});

export type Progress = v.InferOutput<typeof ProgressSchema>;
