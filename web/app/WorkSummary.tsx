import { counted } from "../../workspace/wording/counts.ts";
import { MEANING_OF_VERIFIED, tally } from "../../workspace/wording/model.ts";
import type { Bench } from "../bench/useBench.ts";
import { workTitle } from "../state/workbench.ts";
import type { Report } from "../workers/session.ts";

function statusText(report: Report): string {
  const { status, nodes, diagnostics, inputProblems, isFormula } = report;
  if (inputProblems.length > 0) {
    return `! Cannot run with these ${isFormula ? "parameters" : "inputs"} · ${tally(inputProblems)}`;
  }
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
  return (
    <>
      <span className="clipped file-name">
        {workTitle(work)}
        {work.edited && <span className="muted"> (edited)</span>}
      </span>
      <span
        className="status"
        role="status"
        aria-label="Model status"
        data-status={report?.status}
        title={MEANING_OF_VERIFIED}
      >
        {report ? statusText(report) : unchecked}
      </span>
    </>
  );
}
