import Papa from "papaparse";
import type { NodeComparison, NodeSummary } from "../../wasm/api/types.ts";
import { shapeText } from "../wording/shapes.ts";
import { type ComparedPlan, parametersText } from "./kinds.ts";

/** Spreadsheets skip leading space, and some take the full-width signs too. */
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;
/** Where the list separator is a semicolon, a spreadsheet starts a new cell at one, quoted or not. */
const HIDDEN_FORMULA = /([;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

type Cell = string | number | null | undefined;

/** One node under one plan. */
interface Row {
  readonly compared: ComparedPlan;
  readonly measured: NodeComparison;
  readonly summary: NodeSummary | undefined;
}

function causeKind({ compared, measured }: Row): Cell {
  const { cause } = compared.comparison;
  return cause?.name === measured.name ? cause.kind : null;
}

const FIELDS: Readonly<Record<string, (row: Row) => Cell>> = {
  plan: ({ compared }) => compared.comparison.plan,
  parameters: ({ compared }) => parametersText(compared),
  output: ({ compared }) => compared.output,
  node: ({ measured }) => measured.name,
  label: ({ summary }) => summary?.label,
  kind: ({ summary }) => summary?.kind,
  scope: ({ summary }) => summary?.scope,
  shape: ({ summary }) => summary?.shape && shapeText(summary.shape),
  type: ({ measured }) => measured.typeName,
  cause: causeKind,
  error: ({ measured }) => measured.error,
  error_made: ({ measured }) => measured.errorMade,
  not_finite: ({ measured }) => measured.notFinite,
  flags: ({ measured }) => measured.flags.join(" "),
  largest: ({ measured }) => measured.range?.largest,
  headroom_bits: ({ measured }) => measured.range?.headroom,
  overflowed: ({ measured }) => measured.range?.overflowed,
  saturated: ({ measured }) => measured.range?.saturated,
  zeroed: ({ measured }) => measured.range?.zeroed,
  subnormal: ({ measured }) => measured.range?.subnormal,
  module: ({ summary }) => summary?.module,
  source: ({ summary }) => summary?.source,
};

function defused(cell: Cell): Cell {
  return typeof cell === "string" ? cell.replace(HIDDEN_FORMULA, "$1'") : cell;
}

/** CSV with a row for each node under each plan. Text that looks like a formula gets an apostrophe. */
export function nodeTable(nodes: readonly NodeSummary[], plans: readonly ComparedPlan[]): string {
  const summaries = new Map(nodes.map((node) => [node.name, node]));
  const rows = plans.flatMap((compared) =>
    compared.comparison.nodes.map((measured) => {
      const row = { compared, measured, summary: summaries.get(measured.name) };
      return Object.values(FIELDS).map((cellOf) => defused(cellOf(row)));
    }),
  );
  return `${Papa.unparse([Object.keys(FIELDS), ...rows], { escapeFormulae: FORMULA })}\r\n`;
}
