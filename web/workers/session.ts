// A model and its inputs as a worker holds them between calls.

import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type {
  Diagnostic,
  Engine,
  GivenFile,
  InputOptions,
  MeasureOptions,
  Model,
  ModelSummary,
  Outcome,
  Preview,
  Study,
} from "../../wasm/api/types.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { type Parameters, parametersKey } from "../state/columns.ts";
import { type Attachment, referenceFiles, type Scale, type Work } from "../state/workbench.ts";
import { contentOf, openAll } from "./contents.ts";
import { faultyFiles, filesInEffect, type InputFile } from "./drops.ts";
import { LONGEST_SOURCE, listModel } from "./listing.ts";
import { scaledInputs } from "./scaling.ts";

/** What all columns have in common. */
export interface Subject
  extends Pick<Work, "binary" | "drops" | "dimensions" | "choosesSizes" | "seed" | "scale"> {
  /** It is empty for a binary model. */
  readonly source: string;
  readonly generate: readonly string[];
  /** Those that the formula does not have are passed over, since an edit may have removed them. */
  readonly parameters?: Parameters;
}

export interface Report
  extends Omit<ModelSummary, "runRemarks" | "analysisRemarks" | "takesWeights">,
    Pick<Model, "nodes" | "defaultPlans" | "parameters"> {
  /** What stands in for the source of a binary or very large model. */
  readonly listing: string | null;
  readonly isFormula: boolean;
  /** The scale that is in effect. */
  readonly scale: Scale | null;
  /** Null if the model cannot run. */
  readonly prepared: Preview | null;
  /** Why a sound model cannot run on what it was given. */
  readonly inputProblems: readonly Diagnostic[];
  /** The files of inputs that no later one has replaced. */
  readonly inputFiles: readonly string[];
  /** Those of them that cause the `inputProblems`. */
  readonly faultyFiles: readonly string[];
}

export interface Session {
  readonly model: Model;
  readonly options: InputOptions;
  readonly referenceModel: MeasureOptions["referenceModel"];
  /** Of those, so that no call computes again what an earlier one has. */
  readonly study: Study;
  /** The files of inputs that are in effect, before any scaling. */
  readonly files: readonly InputFile[];
  readonly report: Report;
}

export function refusingWrongCalls<Result>(call: () => Outcome<Result>): Outcome<Result> {
  try {
    return call();
  } catch (error) {
    if (error instanceof ArgumentError) {
      return { ok: false, diagnostics: [plainError("wrong-call", error.message)] };
    }
    throw error;
  }
}

export function knownParameters({ parameters }: Model, values: Parameters = {}): Parameters {
  const isKnown = ([name]: [string, number]) => parameters.some((known) => known.name === name);
  return Object.fromEntries(Object.entries(values).filter(isKnown));
}

async function prepareLatest(model: Model, subject: Subject) {
  const { drops, dimensions, generate, seed } = subject;
  const parameters = knownParameters(model, subject.parameters);
  const otherDimensions = subject.choosesSizes ? undefined : 1;
  const settings = { dimensions, otherDimensions, generate, seed, parameters };
  const prepare = (inputs: readonly GivenFile[]) =>
    refusingWrongCalls(() => model.prepare({ ...settings, inputs }));
  const tensorsOf = (files: readonly Attachment[]) =>
    files.filter(({ role }) => role === "tensors");
  const groups = await Promise.all(drops.map((files) => openAll(tensorsOf(files))));
  const { files, prepared } = filesInEffect(groups, prepare);
  return { options: { ...settings, inputs: files }, prepared, prepare };
}

export async function loadModel(
  engine: Engine,
  { source, binary, drops }: Subject,
): Promise<Model> {
  const companions = drops.flat().filter(({ role }) => role === (binary ? "data" : "tensors"));
  return engine.load(binary ? await contentOf(binary) : source, await openAll(companions));
}

/** `loaded` is the subject's model, if that is at hand. */
export async function openSession(
  engine: Engine,
  subject: Subject,
  loaded?: Model,
): Promise<Session> {
  const { source, binary, dimensions } = subject;
  const model = loaded ?? (await loadModel(engine, subject));
  const { options, prepared, prepare } = await prepareLatest(model, subject);

  const isGiven = options.inputs.length > 0 || Object.keys(dimensions).length > 0;
  const awaitsInputs = model.diagnostics.some(({ code }) => code === "awaits-inputs");
  const areInputsAtFault = model.status === "runnable" || (awaitsInputs && isGiven);
  const nodes = prepared.ok ? prepared.nodes : model.nodes;
  const scale = subject.scale?.exponent ? subject.scale : null;
  const scaled = scale && prepared.ok && scaledInputs(engine, model, options, prepared, scale);
  const inputProblems = !prepared.ok && areInputsAtFault ? prepared.diagnostics : [];
  const diagnostics = prepared.ok
    ? [...model.runRemarks, ...prepared.diagnostics]
    : [...inputProblems, ...model.diagnostics];
  const pathsOf = (files: readonly GivenFile[]) => [...new Set(files.map(({ path }) => path))];
  const report: Report = {
    defaultPlans: model.defaultPlans,
    defaultBudget: model.defaultBudget,
    isFormula: model.inputs.length === 0 && engine.recognise(source).isFormula,
    parameters: model.parameters,
    scale: scaled ? scale : null,
    status: prepared.ok ? "runnable" : areInputsAtFault ? "valid" : model.status,
    inputs: model.inputs,
    declaredInputs: model.declaredInputs,
    outputs: model.outputs,
    outputNames: model.outputNames,
    dimensions: model.dimensions,
    externalFiles: model.externalFiles,
    ...(binary || source.length > LONGEST_SOURCE
      ? listModel(nodes, model.outputs, diagnostics)
      : { listing: null, nodes, diagnostics }),
    prepared: prepared.ok ? prepared : null,
    inputProblems,
    inputFiles: pathsOf(options.inputs),
    faultyFiles: inputProblems.length > 0 ? pathsOf(faultyFiles(options.inputs, prepare)) : [],
  };
  const files = options.inputs;
  const [reference, ...companions] = await openAll(referenceFiles(subject));
  const referenceModel = reference && { file: reference.bytes, companions };
  const inEffect = { ...options, inputs: scaled || files };
  const study = model.study({ ...inEffect, referenceModel });
  return { model, referenceModel, options: inEffect, study, files, report };
}

/** Parameters aside. It holds between copies too, such as those that a worker receives. */
export function isSameModel(left: Subject, right: Subject): boolean {
  const choicesOf = ({ source: _, parameters: __, ...choices }: Subject) => JSON.stringify(choices);
  return left.source === right.source && choicesOf(left) === choicesOf(right);
}

export function isSameSubject(left: Subject, right: Subject): boolean {
  return (
    isSameModel(left, right) && parametersKey(left.parameters) === parametersKey(right.parameters)
  );
}
