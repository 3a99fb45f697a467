import { counted } from "../../workspace/wording/counts.ts";
import { MEANING_OF_VERIFIED, tally } from "../../workspace/wording/model.ts";
import { isWritten, type Work } from "../state/workbench.ts";
import type { Report } from "../workers/session.ts";

interface WorkSummaryProps {
  readonly work: Work;
  readonly report: Report | null;
  readonly crashed: boolean;
}

function statusText({ status, nodes, diagnostics }: Report): string {
  if (status === "invalid" && diagnostics.every(({ code }) => code === "missing-file")) {
    return "! Weights are missing";
  }
  return {
    invalid: `✕ Invalid · ${tally(diagnostics)}`,
    valid: `! Valid but not runnable · ${counted(nodes.length, "node")}`,
    runnable: `✓ Verified and runnable · ${counted(nodes.length, "node")}`,
  }[status];
}

/** The name and the status of the open work, for the header. */
export function WorkSummary({ work, report, crashed }: WorkSummaryProps) {
  const unchecked = crashed ? "Not checked" : "Checking…";
  // It keeps its room while it is unseen, so that the editor holds still under someone who types.
  const visibility = report && report.status !== "invalid" ? "visible" : "hidden";
  return (
    <>
      <span className="file-name">
        {work.name}
        {work.edited && <span className="muted"> (edited)</span>}
      </span>
      <span className="status" role="status" aria-label="Model status" data-status={report?.status}>
        {report ? statusText(report) : unchecked}
      </span>
      <div className="muted hint">
        {work.origin === "example" && (
          <p className="invitation">This is an example. Drop or paste your own model anywhere.</p>
        )}
        {!isWritten(work) && <p style={{ visibility }}>{MEANING_OF_VERIFIED}</p>}
      </div>
    </>
  );
}
