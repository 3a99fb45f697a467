import { counted } from "../../workspace/wording/counts.ts";
import { isRefused, MEANING_OF_VERIFIED, tally } from "../../workspace/wording/model.ts";
import type { Bench } from "../bench/useBench.ts";
import { isWritten } from "../state/workbench.ts";
import type { Report } from "../workers/session.ts";

function statusText({ status, nodes, diagnostics }: Report): string {
  if (status === "invalid" && diagnostics.every(({ code }) => code === "missing-file")) {
    return "! Weights are missing";
  }
  return {
    invalid: `✕ Invalid · ${tally(diagnostics)}`,
    unsupported: `! Unsupported · ${tally(diagnostics)}`,
    valid: `! Valid but not runnable · ${counted(nodes.length, "node")}`,
    runnable: `✓ Verified and runnable · ${counted(nodes.length, "node")}`,
  }[status];
}

/** The name and the status of the open work, for the header. */
export function WorkSummary({ bench }: { readonly bench: Bench }) {
  const { report, crash } = bench;
  const { work } = bench.state;
  const unchecked = crash === null ? "Checking…" : "Not checked";
  // It keeps its room while it is unseen, so that the editor holds still under someone who types.
  const visibility = report && !isRefused(report.status) ? "visible" : "hidden";
  return (
    <>
      <span className="clipped file-name">
        {work.name}
        {work.edited && <span className="muted"> (edited)</span>}
      </span>
      <span className="status" role="status" aria-label="Model status" data-status={report?.status}>
        {report ? statusText(report) : unchecked}
      </span>
      <div className="flow muted hint">
        {work.origin === "example" && (
          <p className="invitation">This is an example. Drop or paste your own model anywhere.</p>
        )}
        {!isWritten(work) && <p style={{ visibility }}>{MEANING_OF_VERIFIED}</p>}
      </div>
    </>
  );
}
