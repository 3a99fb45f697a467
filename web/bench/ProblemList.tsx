import "./problems.css";
import type { Diagnostic, NodeName } from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import { details } from "../../workspace/wording/model.ts";
import type { Place } from "./marks.ts";

const MOST_SHOWN = 200;
const SEVERITY_NAMES = { error: "✕ Error", warning: "! Warning", note: "Note" };

function Problem({ diagnostic }: { readonly diagnostic: Diagnostic }) {
  const { severity, file, node, line, column, code, message } = diagnostic;
  const place = [
    file,
    node !== null && `node ${node}`,
    line !== null && `line ${line}:${column ?? 1}`,
  ];
  return (
    <>
      <span className="problem-heading">
        <strong>{SEVERITY_NAMES[severity]}</strong> {place.filter(Boolean).join(", ")}{" "}
        <code className="muted">{code}</code>
      </span>{" "}
      <span className="problem-message">{message}</span>
      {details(diagnostic).map(({ heading, text }) => (
        <span key={heading} className="problem-detail">
          {" "}
          <span className="muted">{heading}</span> <span>{text}</span>
        </span>
      ))}
    </>
  );
}

interface ProblemListProps {
  readonly diagnostics: readonly Diagnostic[];
  /** Absent where the diagnostics point into a file that the editor does not show. */
  readonly onGoTo?: (node: NodeName | null, place: Place) => void;
}

export function ProblemList({ diagnostics, onGoTo }: ProblemListProps) {
  const hidden = diagnostics.length - MOST_SHOWN;
  return (
    <ul className="problems" aria-label="Problems">
      {diagnostics.slice(0, MOST_SHOWN).map((diagnostic, index) => (
        <li key={index} data-severity={diagnostic.severity}>
          {onGoTo && diagnostic.file === null ? (
            <button
              type="button"
              className="problem"
              onClick={() => onGoTo(diagnostic.node, diagnostic)}
            >
              <Problem diagnostic={diagnostic} />
            </button>
          ) : (
            <div className="problem">
              <Problem diagnostic={diagnostic} />
            </div>
          )}
        </li>
      ))}
      {hidden > 0 && <li className="problem">and {grouped(hidden)} more</li>}
    </ul>
  );
}
