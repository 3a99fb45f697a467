import type { Cause, NodeSummary } from "../../wasm/api/types.ts";
import { nodeTitle } from "../bench/nodes.ts";
import type { Finding } from "./findings.ts";

/** In characters. A shorter message is its own headline. */
const LONG_MESSAGE = 180;

const HARMS: Partial<Record<Cause["kind"], string>> = {
  overflow: "Overflow in",
  underflow: "Underflow in",
  invalid: "An invalid operation from",
  precision: "Rounding in",
};

/** What went wrong and where, for someone who reads no further. */
export function headlineOf({ kind, text }: Finding, node: NodeSummary | undefined): string | null {
  const harm = kind && HARMS[kind];
  if (!harm || !node || text.length <= LONG_MESSAGE) {
    return null;
  }
  const title = nodeTitle(node);
  return title.includes(node.kind) ? `${harm} ${title}` : `${harm} ${title} (${node.kind})`;
}
