import type { NodeSummary } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Bench } from "../bench/useBench.ts";
import { ExtractButton } from "../extracting/ExtractButton.tsx";
import { ShareButton } from "../sharing/ShareButton.tsx";

/** For the features that offer an extract, which can then be shared. */
export function extractOf(bench: Bench) {
  return (view: ColumnView, selected?: NodeSummary) =>
    // A cut has fixed shapes and branches, so it cannot show a plan changing them.
    !selected && view.comparison?.verdict === "diverged" ? null : (
      <ExtractButton
        bench={bench}
        view={view}
        selected={selected}
        share={(work) => <ShareButton state={{ work }} label="Share the extract" isPrimary />}
      />
    );
}
