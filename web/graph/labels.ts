// What a box says, whatever the column.
import type { NodeSummary } from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";
import { leafOf, type Modules, numberingOf, scopesOf } from "../bench/modules.ts";
import { extentsText, nodeTitle } from "../bench/nodes.ts";
import type { Box } from "./boxes.ts";

/** A tensor of integers up to this size holds a shape or axes. */
const LONGEST_SHAPE = 8;
/** In characters. */
const LINE_LENGTH = 21;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export interface Label {
  /** Tells it from all other boxes. */
  readonly name: string;
  /** Tells it from its neighbours, since the frames around it say the rest. */
  readonly title: string;
  readonly lines: readonly string[];
  /** Empty if it has none. */
  readonly weights: string;
}

export function isWeight({ parents, shape, typeName }: NodeSummary): boolean {
  const least = typeName?.includes("float") ? 1 : LONGEST_SHAPE;
  return parents.length === 0 && shape !== null && elementCount(shape) > least;
}

export function typeText({ typeName, shape }: NodeSummary): string {
  return `${typeName?.replace("float", "f") ?? ""} ${extentsText(shape)}`;
}

function ofNode({ nodes: [node], servants }: Box, { sizes }: Modules): Label {
  const name = nodeTitle(node);
  const kind = node.kind.replace(/^(stablehlo|chlo)\./, "");
  const scope = scopesOf(node).at(-1);
  // In a model with modules, a node's own name is the exporter's, such as "val_71".
  const isExporters = node.module !== null || /^(node_|val_|\/)/.test(String(node.name));
  const isNumbered =
    sizes.size > 0 && node.parents.length > 0 && typeof node.name === "string" && isExporters;
  const inModule = scope && sizes.get(scope) === 1 ? leafOf(scope) : kind;
  const isInModule = node.module !== null && typeof node.name === "string";
  const ownName = node.parents.length === 0 && isInModule ? String(node.name) : name;
  const title = isNumbered ? inModule : ownName;
  const facts = title === kind ? [typeText(node)] : [kind, typeText(node)];
  const own = node.weights.map((weight) => weight.replace(/^.*\./, ""));
  const shapes = servants.filter(isWeight).map(({ shape }) => extentsText(shape));
  return {
    name,
    title,
    lines: facts.join(" · ").length > LINE_LENGTH ? facts : [facts.join(" · ")],
    weights: [...shapes, ...(node.parents.length > 0 ? own : [])].join(" + "),
  };
}

function ofModules({ scopes, nodes, servants }: Box): Label {
  const [first = ""] = scopes;
  const span = scopes.length > 1 ? `–${numberingOf(scopes.at(-1) ?? "")?.index}` : "";
  const count = servants
    .filter(isWeight)
    .reduce((sum, { shape }) => sum + elementCount(shape ?? []), 0);
  const size = counted(Math.round(nodes.length / scopes.length), "node");
  return {
    name: first + span,
    title: leafOf(first) + span,
    lines: [scopes.length > 1 ? `${scopes.length} × ${size}` : size],
    weights: count > 0 ? `${COMPACT.format(count)} weights` : "",
  };
}

export function labelOf(box: Box, modules: Modules): Label {
  return box.scopes.length === 0 ? ofNode(box, modules) : ofModules(box);
}

export function heightOf({ lines, weights }: Label): number {
  return 28 + 13 * lines.length + (weights ? 17 : 0);
}
