// The part of a worker's service that goes by what outputs are.
import type {
  NextTokens,
  Sensitivity,
  SensitivityOptions,
  TaskMeasures,
  WeightTuneOptions,
  WeightTuning,
} from "../../wasm/api/types.ts";
import type { Tokenizer } from "../../workspace/media/tokenizer.ts";
import { ANY_OUTPUT } from "../../workspace/wording/measures.ts";
import type { HeldFile } from "../state/workbench.ts";
import { refusingWrongCalls, type Session, type Subject } from "./session.ts";

export type RankingRequest = Pick<
  SensitivityOptions,
  "plan" | "by" | "depth" | "referenceRun" | keyof TaskMeasures
>;

export type SizeRequest = Pick<
  WeightTuneOptions,
  "plan" | "formats" | "maxBytes" | "maxError" | keyof TaskMeasures
>;

/** Without the kinds of other outputs, such as one that an edit has removed. */
export function measuresOn(outputs: readonly string[], measures: TaskMeasures = {}): TaskMeasures {
  const kinds = Object.entries(measures.outputKinds ?? {});
  const known = kinds.filter(([name]) => name === ANY_OUTPUT || outputs.includes(name));
  return { ...measures, outputKinds: Object.fromEntries(known) };
}

export function measuringMethods(open: (subject: Subject) => Promise<Session>) {
  let held: { readonly key: string; readonly tokenizer: Promise<Tokenizer | null> } | undefined;

  return {
    /** The listener misses no layer, since a ranking is cancelled by ending its worker. */
    async rankLayers(
      subject: Subject,
      request: RankingRequest,
      listener: (soFar: Sensitivity) => void,
    ) {
      const { model, options, referenceModel } = await open(subject);
      const onProgress = (soFar: Sensitivity) => void listener(soFar);
      return refusingWrongCalls(() =>
        model.sensitivity({ ...options, ...request, referenceModel, onProgress }),
      );
    },

    /** The listener misses no point, for the same reason. */
    async tuneWeights(
      subject: Subject,
      request: SizeRequest,
      listener: (soFar: WeightTuning) => void,
    ) {
      const { model, options, referenceModel } = await open(subject);
      const onProgress = (soFar: WeightTuning) => void listener(soFar);
      return refusingWrongCalls(() =>
        model.tuneWeights({ ...options, ...request, referenceModel, onProgress }),
      );
    },

    /** There are none without a tokenizer among the configs. */
    async continuations(configs: readonly HeldFile[], columns: readonly (readonly NextTokens[])[]) {
      const media = await import("../../workspace/media/continuations.ts");
      const key = configs.map(({ id }) => id).join();
      if (held?.key !== key) {
        const files = configs.map(({ name, content }) => ({ path: name, bytes: content }));
        held = { key, tokenizer: media.tokenizerAmong(files) };
      }
      const tokenizer = await held.tokenizer;
      return tokenizer ? media.spellContinuations(tokenizer, columns) : [];
    },
  };
}
