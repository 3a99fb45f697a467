// What a link or a workspace file says, in version 1. People keep these for ever, so a field may be
// added but never changed or removed. Objects are strict: a reader that passed over a field it did
// not know would show other bits than the sender saw.
import * as v from "valibot";
import {
  ColumnSchema,
  LESSON_PANELS,
  LessonSchema,
  listOf,
  ParametersSchema,
  ProgressSchema,
} from "../lessons/schema.ts";
import { OUTPUT_KINDS } from "../wording/measures.ts";
import { isFetchable } from "./addresses.ts";

const MOST_COLUMNS = 64;
const MOST_FILES = 10_000;
const LARGEST_SCALE_EXPONENT = 1000;

const Natural = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const NodeName = v.union([Natural, v.string()]);

const RemoteSchema = v.strictObject({
  url: v.pipe(v.string(), v.check(isFetchable)),
  size: Natural,
  sha256: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)),
});

/** The number of its bytes, which follow the document; a built-in example; or an address. */
const Content = v.union([Natural, v.literal("example"), RemoteSchema]);

const ModelSchema = v.strictObject({
  name: v.string(),
  isBinary: v.optional(v.boolean()),
  content: Content,
});

const FileSchema = v.strictObject({
  name: v.string(),
  /**
   * Inputs or weights, an ONNX model's external data, outputs from another device, or the model that
   * is the reference and its external data.
   */
  role: v.picklist(["tensors", "data", "observed", "reference", "reference-data"]),
  /** The input that the file is for, where that was said. */
  input: v.optional(v.string()),
  /** Files that were given together have one number. Where they clash, the highest wins. */
  group: v.optional(Natural),
  content: Content,
});

const between = (least: number, most: number) =>
  v.optional(v.pipe(v.number(), v.finite(), v.minValue(least), v.maxValue(most)));

const MeasuresSchema = v.strictObject({
  outputKinds: v.optional(v.record(v.string(), v.picklist(OUTPUT_KINDS))),
  maxKl: between(0, Infinity),
  minAgreement: between(0, 1),
  minCosine: between(-1, 1),
});

export const DocumentSchema = v.strictObject({
  model: ModelSchema,
  /** Without it, formulas are of version 1. */
  formulaVersion: v.optional(v.literal(2)),
  files: v.optional(listOf(FileSchema, MOST_FILES)),
  dimensions: v.optional(v.record(v.string(), Natural)),
  parameters: v.optional(ParametersSchema),
  /** How inputs are made up, as `--generate` says it. */
  generate: v.optional(listOf(v.string(), MOST_FILES)),
  seed: v.optional(Natural),
  scale: v.optional(
    v.strictObject({
      input: NodeName,
      exponent: v.pipe(
        v.number(),
        v.integer(),
        v.minValue(-LARGEST_SCALE_EXPONENT),
        v.maxValue(LARGEST_SCALE_EXPONENT),
      ),
    }),
  ),
  /** Those after the float64 reference, in their full spellings. */
  columns: listOf(ColumnSchema, MOST_COLUMNS),
  limit: v.optional(v.pipe(v.number(), v.finite(), v.minValue(0))),
  /** What the outputs are, and limits on the measures that suit them. */
  measures: v.optional(MeasuresSchema),
  /** A lesson, or the name of a built-in one. */
  lesson: v.optional(v.lazy((lesson) => (typeof lesson === "string" ? v.string() : LessonSchema))),
  progress: v.optional(ProgressSchema),
  selection: v.optional(
    v.strictObject({
      column: v.optional(Natural),
      node: v.optional(NodeName),
      output: v.optional(Natural),
      /** Even where it is 0, it opens the inspector. */
      element: v.optional(Natural),
    }),
  ),
  view: v.optional(
    v.strictObject({
      notation: v.optional(v.picklist(["decimals", "words", "ulps", "heat"])),
      tab: v.optional(v.picklist(["graph", "source", "inputs", "problems"])),
      detail: v.optional(
        v.picklist([
          "output",
          "tokens",
          "values",
          "plot",
          "errors",
          "nodes",
          "layers",
          "size",
          "range",
        ]),
      ),
      /** Only read: "table" is the `detail` "nodes". */
      errorsTab: v.optional(v.picklist(["picture", "table"])),
      putAway: v.optional(listOf(v.picklist(["model", ...LESSON_PANELS]), MOST_COLUMNS)),
    }),
  ),
});

export type Document = v.InferOutput<typeof DocumentSchema>;
export type Remote = v.InferOutput<typeof RemoteSchema>;

function isEmpty(value: unknown): boolean {
  const parts = typeof value === "object" && value !== null ? Object.values(value) : [value];
  return parts.every((part) => part === undefined);
}

function withoutEmpties(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

/** One line of JSON. Equal documents give equal lines, and what goes without saying is left out. */
export function documentLine(document: Document): string {
  const { columns, seed, ...rest } = document;
  const shortColumns = columns
    .map(withoutEmpties)
    .map((column) => (Object.keys(column).length === 1 && "plan" in column ? column.plan : column));
  const fields = withoutEmpties({ ...rest, seed: seed || undefined });
  return `${JSON.stringify({ ...fields, columns: shortColumns })}\n`;
}
