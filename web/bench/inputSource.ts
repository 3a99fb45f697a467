import { describeInputs } from "../../workspace/wording/inputs.ts";
import type { Evaluation } from "../workers/evaluation.ts";
import type { Bench } from "./useBench.ts";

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

/** How text, pictures or sound became inputs, as long as the model runs on those. */
export function mediaNotes({ state: { work }, report }: Bench) {
  const { ids = [], diagnostics = [] } = work.media?.made ?? {};
  const areInEffect = work.drops
    .flat()
    .some(({ id, name }) => ids.includes(id) && report?.inputFiles.includes(name));
  return areInEffect ? diagnostics : [];
}
