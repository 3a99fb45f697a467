import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import { extentsText, nodeTitle } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { nodePlan } from "../state/columns.ts";
import type { Box } from "./boxes.ts";

/** The shading spans this many powers of ten below the column's limit. */
const DECADES = 2.5;

export interface Appearance {
  readonly title: string;
  readonly kind: string;
  readonly detail: string;
  readonly role: "problem" | "cause" | "kept" | "affected" | null;
  /** Says in words what the colour says. */
  readonly badge: string;
  /** From 0 to 1. */
  readonly heat: number;
  readonly isSetApart: boolean;
}

/** How boxes look under the selected column. */
export function stylist(
  { active, columns, report }: Bench,
  kept: readonly NodeSummary[],
): (box: Box) => Appearance {
  const { cause, limit: held = 1 } = active?.comparison ?? {};
  // Where only other measures have limits, the error has none.
  const limit = Math.min(held, 1);
  const column = columns[(active?.place ?? 0) - 1];
  const affected = new Set<NodeName | null>(cause?.affected);
  const keptNames = new Set(kept.map(({ name }) => name));
  const errors = report?.diagnostics.filter(({ severity }) => severity === "error");
  const faulty = new Set(errors?.map(({ node }) => node));

  return ({ scope, nodes }) => {
    const [first] = nodes;
    const names = nodes.map(({ name }) => name);
    const made = names.reduce<number>(
      (most, name) => Math.max(most, active?.statistics.get(name)?.errorMade ?? 0),
      0,
    );
    const shade = 1 + Math.log10(made / Math.max(limit, Number.MIN_VALUE)) / DECADES;
    const look = {
      title: scope === null ? nodeTitle(first) : `${scope} ▸`,
      kind: scope === null ? first.kind.replace(/^(stablehlo|chlo)\./, "") : "scope",
      detail:
        scope === null
          ? `${first.typeName?.replace("float", "f") ?? ""} ${extentsText(first.shape)}`
          : counted(nodes.length, "node"),
      heat: Math.max(0, Math.min(1, shade)),
      isSetApart: names.some((name) => column && nodePlan(column, String(name)) !== null),
    };
    if (names.some((name) => faulty.has(name))) {
      return { ...look, role: "problem", badge: "✕ error" };
    }
    if (cause && names.some((name) => name === cause.name)) {
      return { ...look, role: "cause", badge: `cause: ${cause.kind}` };
    }
    if (names.some((name) => keptNames.has(name))) {
      return { ...look, role: "kept", badge: scope === null ? "kept in float32" : "holds the fix" };
    }
    if (names.some((name) => affected.has(name))) {
      return { ...look, role: "affected", badge: "affected" };
    }
    return { ...look, role: null, badge: made > 0 ? errorText(made) : "" };
  };
}
