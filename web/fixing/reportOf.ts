import type { ReportSubject } from "../../workspace/exporting/report.ts";
import { describeInputs } from "../../workspace/wording/inputs.ts";
import type { Bench } from "../bench/useBench.ts";
import { REFERENCE_PLAN } from "../state/columns.ts";
import { referenceFiles } from "../state/workbench.ts";

/** Of every column, however far it has come. */
export function reportOf(bench: Bench): ReportSubject {
  const { evaluation, report, views, columns, state } = bench;
  const { nodes = [], outputNames = [], prepared, inputFiles = [], scale } = report ?? {};
  const scaling = scale ? `, with ${scale.input} times 2^${scale.exponent}` : "";
  const [original] = referenceFiles(state.work);
  const plans = columns.map((column, place) => {
    const { title, comparison = null, failure = [], subject } = views[place + 1] ?? {};
    const { output } = column;
    return {
      parts: column,
      title,
      comparison,
      failure: failure[0],
      output,
      parameters: subject?.parameters,
    };
  });
  const observed = views.find(({ kind }) => kind === "observed");
  const found = evaluation?.observed?.ok ? evaluation.observed : null;
  return {
    name: state.work.name,
    nodes,
    outputNames,
    inputs: prepared?.inputs ?? [],
    inputSource: prepared ? describeInputs(prepared, inputFiles, state.work.seed) + scaling : "",
    reference: original ? `${original.name} in ${REFERENCE_PLAN}` : REFERENCE_PLAN,
    referenceOutputs: evaluation?.reference?.outputs ?? [],
    remarks: [...(prepared?.diagnostics ?? []), ...(evaluation?.reference?.remarks ?? [])],
    plans,
    observed: observed ? { comparison: found, failure: observed.failure[0] } : null,
    isUnfinished: evaluation?.activity.stage !== "finished",
  };
}
