import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import type { Bench } from "../bench/useBench.ts";
import { type Column, nodePlan } from "../state/columns.ts";
import type { Box } from "./boxes.ts";

/** The shading spans this many powers of ten below the column's limit. */
const DECADES = 2.5;

export interface Appearance {
  readonly role: "problem" | "cause" | "kept" | "affected" | null;
  /** Says in words what the colour says. */
  readonly badge: string;
  /** From 0 to 1. */
  readonly heat: number;
  readonly isSetApart: boolean;
}

/** "int4" or "5 int4, 1 int8": what the column's rules make of the weights that these nodes read. */
function weightFormats(column: Column, names: readonly NodeName[]): string {
  const formats = names.flatMap(
    (name) => /\bweights=([^,]+)/.exec(nodePlan(column, String(name)) ?? "")?.[1] ?? [],
  );
  const kinds = [...new Set(formats)].toSorted();
  const counted = (kind: string) => `${formats.filter((each) => each === kind).length} ${kind}`;
  return (kinds.length > 1 ? kinds.map(counted) : kinds).join(", ");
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

  return ({ scopes, nodes, servants }) => {
    const names = [...nodes, ...servants].map(({ name }) => name);
    const made = names.reduce<number>(
      (most, name) => Math.max(most, active?.statistics.get(name)?.errorMade ?? 0),
      0,
    );
    const shade = 1 + Math.log10(made / Math.max(limit, Number.MIN_VALUE)) / DECADES;
    const look = {
      // Squared, so that everyday rounding stays pale.
      heat: Math.max(0, Math.min(1, shade)) ** 2,
      isSetApart: names.some((name) => column && nodePlan(column, String(name)) !== null),
    };
    if (names.some((name) => faulty.has(name))) {
      return { ...look, role: "problem", badge: "✕ error" };
    }
    if (cause && names.some((name) => name === cause.name)) {
      return { ...look, role: "cause", badge: `cause: ${cause.kind}` };
    }
    if (names.some((name) => keptNames.has(name))) {
      return {
        ...look,
        role: "kept",
        badge: scopes.length === 0 ? "kept in float32" : "holds the fix",
      };
    }
    const formats = column ? weightFormats(column, names) : "";
    if (formats) {
      return { ...look, role: null, badge: formats };
    }
    if (nodes.some(({ name }) => affected.has(name))) {
      return { ...look, role: "affected", badge: "affected" };
    }
    return { ...look, role: null, badge: made > 0 ? errorText(made) : "" };
  };
}
