import type { NodeSummary } from "../../wasm/api/types.ts";
import { ExtractButton } from "../fixing/ExtractButton.tsx";
import { ShareButton } from "../sharing/ShareButton.tsx";
import type { ColumnView } from "./columnViews.ts";
import type { Bench } from "./useBench.ts";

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
