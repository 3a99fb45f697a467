// The part of a worker's service that finds fixes and makes files.
import type {
  ConvertOptions,
  Engine,
  Fix,
  NodeName,
  TaskMeasures,
  TuneOptions,
} from "../../wasm/api/types.ts";
import type { PlanExport } from "../../workspace/exporting/kinds.ts";
import { exportPlanned } from "../../workspace/exporting/planned.ts";
import { withFormulaVersion } from "../../workspace/sharing/formulas.ts";
import type { Snapshot } from "../../workspace/sharing/snapshot.ts";
import { stripSnapshot } from "../../workspace/sharing/stripping.ts";
import { chosenSizes } from "../../workspace/wording/dimensions.ts";
import { heldToInputs } from "./drops.ts";
import { onnxInBlobs } from "./onnx-files.ts";
import { refusingWrongCalls, type Session, type Subject } from "./session.ts";

const PROGRESS_MILLISECONDS = 120;

/** One column, as the core is asked about it. */
export interface Target extends TaskMeasures {
  readonly subject: Subject;
  readonly plan: string;
  readonly maxError: number | undefined;
  /** Those that the column shows. It is empty for all. */
  readonly outputs: readonly string[];
}

/** What the column's comparison has found, which a search for its fix need not find again. */
export type Lead = Pick<TuneOptions, "suspects" | "referenceRun">;

export function exportingMethods(
  open: (subject: Subject) => Promise<Session>,
  loading: Promise<Engine>,
) {
  return {
    async convert(subject: Subject, to: ConvertOptions["to"]) {
      const { model, options } = await open(subject);
      return refusingWrongCalls(() => model.convert({ ...options, to }));
    },

    /** Without the subject, every file of inputs is taken to be in effect. */
    async strip(snapshot: Snapshot, subject: Subject | undefined) {
      const { files: inputs, report } = subject ? await open(subject) : {};
      const chosen = report?.prepared ? chosenSizes(report.prepared) : {};
      const sized = { ...snapshot, dimensions: { ...chosen, ...snapshot.dimensions } };
      const held = inputs ? heldToInputs(sized, inputs) : sized;
      const engine = await loading;
      return stripSnapshot(
        engine,
        await withFormulaVersion(engine, held),
        inputs?.map(({ path }) => path),
      );
    },

    async exportPlanned({ subject, ...target }: Target, to: PlanExport) {
      const engine = await loading;
      const { model, options } = await open(subject);
      return refusingWrongCalls(() => exportPlanned(engine, model, to, { ...options, ...target }));
    },

    async exportOnnx({ subject, plan }: Target, name: string) {
      const { model, options } = await open(subject);
      return refusingWrongCalls(() => onnxInBlobs(model, { ...options, plan, name }));
    },

    async calibrate(subject: Subject, plan: string) {
      const { model, options } = await open(subject);
      return refusingWrongCalls(() => model.calibrate({ ...options, plan }));
    },

    /** The listener misses no better answer, since a search is cancelled by ending its worker. */
    async tune(
      { subject, ...target }: Target & Lead,
      budget: number,
      listener: (soFar: Fix) => void,
    ) {
      const { model, options, referenceModel } = await open(subject);
      let told = { at: 0, plan: "" };
      function onProgress({ soFar }: { readonly soFar: Fix }) {
        if (soFar.plan !== told.plan || Date.now() - told.at > PROGRESS_MILLISECONDS) {
          told = { at: Date.now(), plan: soFar.plan };
          listener(soFar);
        }
      }
      return refusingWrongCalls(() =>
        model.tune({ ...options, ...target, referenceModel, budget, onProgress }),
      );
    },

    async extract({ subject, ...target }: Target, nodes: readonly NodeName[], whole: boolean) {
      const { model, options } = await open(subject);
      const engine = await loading;
      const found = refusingWrongCalls(() =>
        model.extract({ ...options, ...target, nodes, whole }),
      );
      return found.ok ? { ...found, column: engine.parsePlan(found.plan).parts } : found;
    },
  };
}
