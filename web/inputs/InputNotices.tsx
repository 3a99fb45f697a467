import { madeUpInputs } from "../bench/inputSource.ts";
import type { Evaluation } from "../workers/evaluate.ts";
import { scaleText } from "./ScaleSlider.tsx";

const NAMES_SHOWN = 3;

function headline(evaluation: Evaluation): string {
  const names = madeUpInputs(evaluation).map(({ name }) => name);
  if (names.length === evaluation.report.inputs.length) {
    return "These inputs are random.";
  }
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return `Some inputs are random: ${names.slice(0, NAMES_SHOWN).join(", ")}${more}.`;
}

/** What must be known about the inputs before the results are believed. */
export function InputNotices({ evaluation }: { readonly evaluation: Evaluation }) {
  const { scale } = evaluation.report;
  const remarks = evaluation.report.prepared?.diagnostics ?? [];
  const warnings = remarks.filter(({ severity }) => severity === "warning");
  return (
    <>
      {madeUpInputs(evaluation).length > 0 && (
        <p className="notice">
          <strong>{headline(evaluation)}</strong> Random values can hide an overflow that real ones
          would cause. Drop a file of inputs to see the errors on real data.
        </p>
      )}
      {scale && (
        <p className="notice">
          <strong>
            Input {scale.input} is scaled: {scaleText(scale.exponent)}.
          </strong>
        </p>
      )}
      {warnings.slice(0, NAMES_SHOWN).map(({ node, message }, index) => (
        <p key={index} className="notice">
          <strong>{node === null ? "Inputs:" : `Input ${node}:`}</strong> {message}.
        </p>
      ))}
    </>
  );
}
