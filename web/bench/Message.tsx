import { withLabels } from "../../workspace/wording/model.ts";
import type { Bench } from "./useBench.ts";

/** A sentence of the core's, in which names stand in backticks. */
export function Message({ text, bench }: { readonly text: string; readonly bench: Bench }) {
  const pieces = withLabels(text, bench.outline?.nodes ?? []).split("`");
  return [...pieces.entries()].map(([place, piece]) =>
    place % 2 ? <code key={place}>{piece}</code> : piece,
  );
}
