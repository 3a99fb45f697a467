import Papa from "papaparse";
import type { NodeSummary } from "../api/types.ts";
import { shapeText } from "../wording/shapes.ts";
import { type ComparedPlan, parametersText } from "./kinds.ts";

const FIELDS = [
  ...["plan", "parameters", "output", "node", "label", "kind", "scope", "shape", "type", "cause"],
  ...["error", "error_made", "not_finite", "flags"],
  ...["largest", "headroom_bits", "overflowed", "saturated", "zeroed", "subnormal"],
];

/** Spreadsheets skip leading space, and some take the full-width signs too. */
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;
/** Where the list separator is a semicolon, a spreadsheet starts a new cell at one, quoted or not. */
const HIDDEN_FORMULA = /([;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

type Cell = string | number | null | undefined;

function rowsOf(nodes: readonly NodeSummary[], compared: ComparedPlan): Cell[][] {
  const { plan, cause, nodes: measured } = compared.comparison;
  const summaries = new Map(nodes.map((node) => [node.name, node]));
  return measured.map(({ name, typeName, error, errorMade, notFinite, flags, range }) => {
    const { label, kind, scope, shape } = summaries.get(name) ?? {};
    return [
      ...[plan, parametersText(compared), compared.output],
      ...[name, label, kind, scope, shape && shapeText(shape)],
      ...[typeName, name === cause?.name ? cause.kind : null],
      ...[error, errorMade, notFinite, flags.join(" ")],
      ...[range?.largest, range?.headroom, range?.overflowed, range?.saturated],
      ...[range?.zeroed, range?.subnormal],
    ];
  });
}

/** CSV with a row for each node under each plan. Text that looks like a formula gets an apostrophe. */
export function nodeTable(nodes: readonly NodeSummary[], plans: readonly ComparedPlan[]): string {
  const defused = (cell: Cell) =>
    typeof cell === "string" ? cell.replace(HIDDEN_FORMULA, "$1'") : cell;
  const rows = plans.flatMap((plan) => rowsOf(nodes, plan)).map((row) => row.map(defused));
  return `${Papa.unparse([FIELDS, ...rows], { escapeFormulae: FORMULA })}\r\n`;
}
