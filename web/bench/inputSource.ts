import { describeInputs } from "../../workspace/wording/inputs.ts";
import type { Evaluation } from "../workers/evaluate.ts";

/** Null for a model that cannot run, or takes no inputs. */
export function describeInputSource({ report, subject }: Evaluation): string | null {
  const { prepared, inputs, inputFiles } = report;
  return prepared && inputs.length > 0
    ? `Inputs ${describeInputs(prepared, inputFiles, subject.seed)}`
    : null;
}

export function madeUpInputs({ report }: Evaluation) {
  return report.prepared?.inputs.filter(({ source }) => source === "random") ?? [];
}
