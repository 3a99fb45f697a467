import type { Run } from "../../wasm/api/types.ts";
import type { Evaluation } from "../core/evaluate.ts";
import type { Work } from "../state/workbench.ts";

/** Null until some column has run, and for a model that takes no inputs. */
export function inputSource({ report, columns }: Evaluation): Run["inputSource"] | null {
  const run = [...columns.values()].find((column) => column.ok);
  return run && report.inputs.length > 0 ? run.inputSource : null;
}

export function describeInputSource(evaluation: Evaluation, work: Work): string | null {
  if (work.inputs) {
    return `Inputs from ${work.inputs.name}`;
  }
  switch (inputSource(evaluation)) {
    case "stored":
      return "Inputs stored in the model";
    case "random":
      return `Made-up inputs (random, seed ${evaluation.subject.seed})`;
    default:
      return null;
  }
}
