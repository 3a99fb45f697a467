import type { NodeSummary } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Bench } from "../bench/useBench.ts";
import { ExtractButton } from "../extracting/ExtractButton.tsx";
import { ShareButton } from "../sharing/ShareButton.tsx";

/** For the features that offer an extract, which can then be shared. */
export function extractOf(bench: Bench) {
  return (view: ColumnView, selected?: NodeSummary) => (
    <ExtractButton
      bench={bench}
      view={view}
      selected={selected}
      share={(work) => <ShareButton state={{ work }} label="Share the extract" isPrimary />}
    />
  );
}
