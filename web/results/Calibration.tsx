import { useCallback } from "react";
import { Button } from "react-aria-components";
import { planText } from "../../wasm/api/plans.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { type Column, hasTwin } from "../state/columns.ts";
import type { Service } from "../workers/service.ts";
import type { Subject } from "../workers/session.ts";
import { useProbe } from "../workers/useAnswer.ts";

interface CalibrationProps {
  readonly subject: Subject;
  readonly column: Column;
  /** The result must differ from each of these. */
  readonly others: readonly Column[];
  readonly onDone: (column: Column) => void;
}

/** Runs the model on its present inputs, and offers the column with its scales fixed to them. */
export function Calibration({ subject, column, others, onDone }: CalibrationProps) {
  const plan = planText(column);
  const found = useProbe(
    useCallback((core: Service) => core.calibrate(subject, plan), [subject, plan]),
  );
  if (!found) {
    return <p role="status">Measuring the activations…</p>;
  }
  if (!found.ok) {
    const [{ message, fix } = {}] = found.diagnostics;
    return (
      <p role="alert" className="bad">
        No scale was fixed: {[message, fix].filter(Boolean).join("; ")}.
      </p>
    );
  }
  const { ranges = [] } = found.parts;
  const calibrated = { ...column, title: column.title && `${column.title}, calibrated`, ranges };
  return (
    <>
      <p role="status">
        Fixed {counted(ranges.length, "scale")} from {counted(found.samples, "sample")}. They stay
        when you give other inputs, and clip whatever lies outside them.
      </p>
      {hasTwin(calibrated, others) ? (
        <p className="muted">A column has these scales already.</p>
      ) : (
        <Button className="button primary" autoFocus onPress={() => onDone(calibrated)}>
          Add the column
        </Button>
      )}
    </>
  );
}
