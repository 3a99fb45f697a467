import "./fixing.css";
import { useState } from "react";
import type { Diagnostic, Outcome } from "../../wasm/api/types.ts";
import { nodeTable } from "../../workspace/exporting/node-table.ts";
import { markdownReport } from "../../workspace/exporting/report.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { diagnosticText, refusalText } from "../bench/refusals.ts";
import { targetOf } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { unmeasuredKeys, useNodes } from "../bench/useNodes.ts";
import { Button } from "../ui/buttons.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import { saveFile, withEnding } from "../ui/saveFile.ts";
import type { Service } from "../workers/service.ts";
import { useProbe } from "../workers/useAnswer.ts";
import type { ExportKind } from "./ExportMenu.tsx";
import { reportOf } from "./reportOf.ts";

const PREVIEW_CHARACTERS = 3000;

type Exported = Outcome<{ readonly text: string; readonly diagnostics: readonly Diagnostic[] }>;

interface ExportDialogProps {
  readonly bench: Bench;
  readonly kind: ExportKind;
  readonly onClose: () => void;
}

/** It follows the columns, so a cause that is found meanwhile is in it. */
function exportComparison(bench: Bench, to: "csv" | "report"): Exported {
  const report = reportOf(bench);
  const compared = report.plans.flatMap(({ comparison, ...plan }) =>
    comparison ? [{ ...plan, comparison }] : [],
  );
  const text = to === "csv" ? nodeTable(report.nodes, compared) : markdownReport(report);
  return { ok: true, text, diagnostics: [] };
}

function useExport(bench: Bench, { to }: ExportKind): Exported | null {
  const isOfComparison = to === "csv" || to === "report";
  const [question] = useState(() => {
    const target = targetOf(bench, bench.active);
    return isOfComparison || !target ? null : (core: Service) => core.exportPlanned(target, to);
  });
  const answer = useProbe(question);
  const tabled = to === "csv" ? bench.views : [];
  useNodes(bench, tabled);
  if (unmeasuredKeys(bench, tabled).length > 0) {
    const message = "The work was cancelled before every column's nodes were measured";
    return bench.isCancelled
      ? { ok: false, diagnostics: [plainError("interrupted", message)] }
      : null;
  }
  return isOfComparison ? exportComparison(bench, to) : answer;
}

function preview(text: string): string {
  return text.length > PREVIEW_CHARACTERS ? `${text.slice(0, PREVIEW_CHARACTERS)}…` : text;
}

export function ExportDialog({ bench, kind, onClose }: ExportDialogProps) {
  const exported = useExport(bench, kind);
  const name = withEnding(bench.state.work.name, kind.ending);
  return (
    <Sheet title={kind.title} onClose={onClose}>
      <p className="muted">{kind.detail}.</p>
      {!exported && <p role="status">Writing it…</p>}
      {exported?.ok === false && <p role="alert">{refusalText(exported)}</p>}
      {exported?.ok && (
        <>
          {exported.diagnostics.map(diagnosticText).map((text) => (
            <p key={text} className="sheet-warning">
              {text}
            </p>
          ))}
          <textarea
            className="export-preview"
            aria-label="Preview"
            readOnly
            value={preview(exported.text)}
          />
          <div className="sheet-row">
            <Button isPrimary onPress={() => saveFile(name, exported.text)}>
              Download {name}
            </Button>
            <CopyButton label="Copy" text={exported.text} />
          </div>
        </>
      )}
    </Sheet>
  );
}
