// From the options of each task to what the core takes: checked where Embind would throw.
import type {
  CompareRequest,
  ConvertRequest,
  ExtractRequest,
  Measure,
  PlanRequest,
  SensitivityRequest,
  StudyRequest,
  TaskOptions,
  TuneRequest,
  WeightTuneRequest,
} from "#core";
import { ArgumentError } from "./argument-error.ts";
import { checkedNatural, checkedTensor, checkedText } from "./boundary.ts";
import { modelFiles } from "./files.ts";
import { checkedInput, checkedList, inputRequest } from "./inputs.ts";
import type { Listeners } from "./listeners.ts";
import type {
  ConvertOptions,
  ExtractOptions,
  Fix,
  MeasureOptions,
  NodeName,
  OutputChoice,
  ReferenceRun,
  RunOptions,
  SensitivityOptions,
  StudyCompareOptions,
  StudyOptions,
  TuneOptions,
  WeightTuneOptions,
} from "./types.ts";

export function planRequest(plan: string, keep: readonly NodeName[] = []): PlanRequest {
  return { plan: checkedText(plan, "a plan"), keep: checkedList(keep, "keep").map(String) };
}

export function taskOptions(options: RunOptions): TaskOptions {
  return { ...inputRequest(options), ...planRequest(options.plan ?? "declared", options.keep) };
}

function checkedKinds({ outputKinds = {} }: MeasureOptions): Measure["outputKinds"] {
  if (typeof outputKinds !== "object" || outputKinds === null || Array.isArray(outputKinds)) {
    throw new ArgumentError(`outputKinds must give kinds by name, as { "*": "scores" } does`);
  }
  return Object.entries(outputKinds).map(([name, kind]) => [name, checkedText(kind, "a kind")]);
}

function measure(options: MeasureOptions): Measure {
  const { reference, referenceModel: original } = options;
  const referenceModel =
    original && modelFiles(original.file, checkedList(original.companions ?? [], "the companions"));
  return {
    reference: reference === undefined ? reference : planRequest(reference),
    referenceModel,
    maxError: options.maxError,
    maxKl: options.maxKl,
    minAgreement: options.minAgreement,
    minCosine: options.minCosine,
    outputKinds: checkedKinds(options),
  };
}

function chosenOutputs({ outputs = [] }: OutputChoice): Required<OutputChoice> {
  return { outputs: checkedList(outputs, "outputs").map((name) => checkedText(name, "an output")) };
}

export function studyRequest(options: StudyOptions): StudyRequest {
  return { ...inputRequest(options), ...measure(options) };
}

function checkedRun({ outputs, witnesses }: ReferenceRun): ReferenceRun {
  const checked = (samples: ReferenceRun["outputs"]) =>
    checkedList(samples, "a reference run's samples").map((tensors) =>
      checkedList(tensors, "a sample of a reference run").map(checkedTensor),
    );
  return { outputs: checked(outputs), witnesses: checked(witnesses) };
}

export function compareRequest(
  options: StudyCompareOptions,
  defaultPlans: readonly string[],
  listeners: Listeners,
): CompareRequest {
  const { plans = defaultPlans, keep, observed = [] } = options;
  return {
    ...measure({ ...options, referenceModel: undefined }),
    plans: checkedList(plans, "plans").map((plan) => planRequest(plan, keep)),
    observed: checkedList(observed, "observed").map(checkedInput),
    findCauses: options.findCauses !== false,
    findOverflows: options.findOverflows !== false,
    measureNodes: options.measureNodes !== false,
    referenceRun: options.referenceRun && checkedRun(options.referenceRun),
    onProgress: listeners.wrap(options.onProgress),
    onPartial: listeners.wrap(options.onPartial),
  };
}

export function tuneRequest(options: TuneOptions, listeners: Listeners): TuneRequest {
  const { budget, onProgress } = options;
  const tell =
    onProgress &&
    ((soFar: Fix) => {
      const keep = soFar.result === "sufficient" ? soFar.keep : null;
      return onProgress({ trials: soFar.trials, keep, soFar });
    });
  return {
    ...taskOptions(options),
    ...chosenOutputs(options),
    ...measure(options),
    suspects: checkedList(options.suspects ?? [], "suspects").map(String),
    referenceRun: options.referenceRun && checkedRun(options.referenceRun),
    budget,
    onProgress: listeners.wrap(tell, (answer) => answer !== false),
  };
}

export function weightTuneRequest(
  options: WeightTuneOptions,
  listeners: Listeners,
): WeightTuneRequest {
  const formats = checkedList(options.formats, "formats");
  return {
    ...taskOptions(options),
    ...chosenOutputs(options),
    ...measure(options),
    formats: formats.map((format) => checkedText(format, "a format")),
    maxBytes: options.maxBytes,
    budget: options.budget,
    onProgress: listeners.wrap(options.onProgress, (answer) => answer !== false),
  };
}

export function sensitivityRequest(
  options: SensitivityOptions,
  listeners: Listeners,
): SensitivityRequest {
  const { by, depth } = options;
  return {
    ...taskOptions(options),
    ...measure(options),
    by: by === undefined ? by : checkedText(by, "the measure"),
    depth: depth === undefined ? depth : checkedNatural(depth, "the depth", 2 ** 32 - 1),
    referenceRun: options.referenceRun && checkedRun(options.referenceRun),
    onProgress: listeners.wrap(options.onProgress, (answer) => answer !== false),
  };
}

export function extractRequest(options: ExtractOptions): ExtractRequest {
  const { nodes = [], whole } = options;
  return {
    ...taskOptions(options),
    ...chosenOutputs(options),
    ...measure(options),
    nodes: checkedList(nodes, "nodes").map(String),
    whole: whole === true,
  };
}

export function convertRequest(options: ConvertOptions): ConvertRequest {
  const to = checkedText(options.to, "the target");
  return { ...taskOptions(options), ...chosenOutputs(options), to };
}
