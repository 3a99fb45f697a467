import { Button } from "react-aria-components";
import { madeUpInputs, mediaNotes } from "../bench/inputSource.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Evaluation } from "../workers/evaluation.ts";
import { InheritedNotice } from "./InheritedNotice.tsx";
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
export function InputNotices({ bench }: { readonly bench: Bench }) {
  const { evaluation, state, setView } = bench;
  if (!evaluation) {
    return null;
  }
  const doubts = mediaNotes(bench).filter(
    ({ severity, code }) => severity === "warning" || code === "sample-text",
  );
  const showInputs = () =>
    setView({ tab: "inputs", putAway: state.view.putAway.filter((panel) => panel !== "model") });
  const { scale } = evaluation.report;
  const remarks = evaluation.report.prepared?.diagnostics ?? [];
  const warnings = remarks.filter(({ severity }) => severity === "warning");
  return (
    <>
      <InheritedNotice bench={bench} />
      {madeUpInputs(evaluation).length > 0 && (
        <p className="notice">
          <strong>{headline(evaluation)}</strong> Random values can hide an overflow that real ones
          would cause. Drop real inputs, such as pictures, a tokenizer.json or an .npz file, to see
          the errors on those.
        </p>
      )}
      {doubts.map(({ code, message }) => (
        <p key={message} className="notice">
          <strong>Inputs:</strong> {message}
          {code === "sample-text" ? " " : ". "}
          <Button className="button small" onPress={showInputs}>
            {code === "sample-text" ? "Type your own" : "Change the inputs"}
          </Button>
        </p>
      ))}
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
