// Tells a model's inputs from its outputs, among the files of tensors that a user drops.

import type { Engine, GivenFile, Model } from "../../wasm/api/types.ts";
import { findNode } from "../../workspace/wording/model.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";
import type { HeldFile } from "../state/workbench.ts";
import { contentOf } from "./contents.ts";
import {
  loadModel,
  openSession,
  refusingWrongCalls,
  type Session,
  type Subject,
} from "./session.ts";

export type TensorUse = "inputs" | "outputs" | "unclear";

export interface Sorting {
  readonly use: TensorUse;
  /** The input that the file is for, where its order would not say. */
  readonly input?: string;
}

interface Dropped {
  readonly held: HeldFile;
  readonly file: GivenFile;
  /** None if the file cannot be read. */
  readonly tensors: readonly { readonly name: string | null; readonly shape: readonly number[] }[];
  /** Its tensors' names, or else its own. */
  readonly names: readonly string[];
  /** The field under which JSON lists its tensors, such as "inputs". */
  readonly heading: string;
}

const INPUT_WORDS = /^(x|in|inputs?|args?|arguments?|batch|samples?|data|features|labels?)$/;
const OUTPUT_WORDS = /^(out|outputs?|observed|expected|results?|preds?|predictions?)$/;
const HEADING_BYTES = 256;

async function read(engine: Engine, held: HeldFile): Promise<Dropped> {
  const bytes = await contentOf(held);
  const contents = engine.listTensors(bytes);
  const tensors = contents.ok ? contents.tensors : [];
  const named = tensors.flatMap(({ name }) => (name && !/^arr_\d+$/.test(name) ? [name] : []));
  const start = await held.content.slice(0, HEADING_BYTES).text();
  return {
    held,
    file: { path: held.name, bytes },
    tensors,
    names: named.length > 0 ? named : [held.name.replace(/\.[^.]*$/, "")],
    heading: /^\s*\{\s*"(inputs|outputs)"\s*:/.exec(start)?.[1] ?? "",
  };
}

/** StableHLO's "%" and TensorFlow's ":0" are often left out. */
function plainName(name: string | number): string {
  return String(name)
    .replace(/^%|:0$/g, "")
    .toLowerCase();
}

/** Null if the names do not say. */
function sortByNames(
  { inputs, outputNames }: Model,
  { names, heading }: Dropped,
): TensorUse | null {
  const isInput = (name: string) => inputs.map(plainName).includes(plainName(name));
  const isOutput = (name: string) => outputNames.map(plainName).includes(plainName(name));
  // A model may hand an input on as an output, under the same name.
  if (names.every(isOutput) && (heading === "outputs" || !names.every(isInput))) {
    return "outputs";
  }
  return heading === "inputs" || names.some(isInput) ? "inputs" : null;
}

/** Null if the words of the file's name and its tensors' say nothing, or both things. */
function sortByWords({ held, names, heading }: Dropped): TensorUse | null {
  const words = [held.name, heading, ...names].flatMap((name) =>
    name.toLowerCase().split(/[^a-z]+/),
  );
  const [saysInputs, saysOutputs] = [INPUT_WORDS, OUTPUT_WORDS].map((kind) =>
    words.some((word) => kind.test(word)),
  );
  if (saysInputs === saysOutputs) {
    return null;
  }
  return saysInputs ? "inputs" : "outputs";
}

function isSameShape(left: readonly number[], right: readonly number[]): boolean {
  const withoutOnes = (shape: readonly number[]) => shape.filter((size) => size !== 1).join();
  return withoutOnes(left) === withoutOnes(right);
}

/** "batch" means that they would fit with another number of samples. */
function fitOfOutputs({ report }: Session, { tensors }: Dropped): "exact" | "batch" | "none" {
  const samples = report.prepared?.samples ?? 1;
  const shapes = report.outputs.flatMap((name) => {
    const shape = findNode(report.nodes, name)?.shape;
    return shape ? [shape] : [];
  });
  const allFit = (fits: (given: readonly number[], wanted: readonly number[]) => boolean) =>
    tensors.length > 0 &&
    tensors.length <= report.outputs.length &&
    tensors.every(({ shape }) => shapes.some((wanted) => fits(shape, wanted)));
  const isExact = (given: readonly number[], wanted: readonly number[]) =>
    isSameShape(given, [samples, ...wanted]) ||
    isSameShape(given, [samples * (wanted[0] ?? 1), ...wanted.slice(1)]) ||
    // A table has no more than rows and columns.
    (given.length <= 2 && wanted.length > 2 && elementCount(given) === elementCount(wanted));
  if (allFit(isExact)) {
    return "exact";
  }
  const isBatch = (given: readonly number[], wanted: readonly number[]) =>
    given.length > 1 && isSameShape(given.slice(1), wanted);
  return allFit(isBatch) ? "batch" : "none";
}

/** Beside the inputs that the model has, or in their place. */
function fitAsInputs({ model, options }: Session, dropped: readonly Dropped[]): boolean {
  const files = dropped.map(({ file }) => file);
  const choices = [files, [...(options.inputs ?? []), ...files]];
  return choices.some(
    (inputs) => refusingWrongCalls(() => model.prepare({ ...options, inputs })).ok,
  );
}

function sortByShapes(session: Session, dropped: Dropped, areAllInputs: boolean): TensorUse {
  const fit = fitOfOutputs(session, dropped);
  const hint = sortByWords(dropped);
  // A file that fits nothing goes to the inputs, where the core says what is wrong with it.
  if (fit === "none" || hint === "inputs") {
    return "inputs";
  }
  if (hint === "outputs") {
    return hint;
  }
  if (areAllInputs) {
    return "inputs";
  }
  if (fitAsInputs(session, [dropped])) {
    return fit === "exact" ? "unclear" : "inputs";
  }
  return fit === "exact" ? "outputs" : "unclear";
}

/** Tensors with no names go by their order, which a new version of one file must not upset. */
function inputFedBy({ report }: Session, { held, tensors }: Dropped): string | undefined {
  const inputs = report.prepared?.inputs ?? [];
  const fed = inputs.find(({ file }) => file === held.name);
  const isNameless = tensors.length === 1 && !tensors[0]?.name;
  return fed && inputs.length > 1 && isNameless ? String(fed.name) : undefined;
}

/** What each file is to the subject's model. Names count first, and then shapes. */
export async function sortTensors(
  engine: Engine,
  subject: Subject,
  files: readonly HeldFile[],
): Promise<Sorting[]> {
  const model = await loadModel(engine, subject);
  const all = await Promise.all(files.map((file) => read(engine, file)));
  const nameless = all.filter((dropped) => sortByNames(model, dropped) === null);
  if (nameless.length === 0) {
    return all.map((dropped) => ({ use: sortByNames(model, dropped) ?? "inputs" }));
  }
  // The inputs among the files decide the shapes of the outputs.
  const isAttached = ({ held }: Dropped) =>
    subject.drops.flat().some(({ name }) => name === held.name);
  const inputs = all
    .filter((dropped) => (sortByNames(model, dropped) ?? sortByWords(dropped)) === "inputs")
    .filter((dropped) => !isAttached(dropped))
    .map(({ held }) => ({ ...held, role: "tensors" as const }));
  const drops = [...subject.drops, inputs];
  const session = await openSession(engine, { ...subject, drops, scale: null }, model);
  const areTooMany = nameless.flatMap(({ tensors }) => tensors).length > model.outputs.length;
  const areAllInputs = areTooMany && fitAsInputs(session, nameless);
  return all.map((dropped) => {
    const named = sortByNames(model, dropped);
    return !named && isAttached(dropped)
      ? { use: "inputs", input: inputFedBy(session, dropped) }
      : { use: named ?? sortByShapes(session, dropped, areAllInputs) };
  });
}

/** Outputs that come a file at a time add up, until the model has no more. Then they start anew. */
export async function joinOutputs(
  engine: Engine,
  subject: Subject,
  earlier: readonly HeldFile[],
  added: readonly HeldFile[],
): Promise<readonly HeldFile[]> {
  const others = earlier.filter(({ name }) => !added.some((file) => file.name === name));
  if (others.length + added.length <= 1) {
    return added;
  }
  const names = (await loadModel(engine, subject)).outputNames.map(plainName);
  const all = await Promise.all([...others, ...added].map((file) => read(engine, file)));
  const hasRoom = all.flatMap(({ tensors }) => tensors).length <= names.length;
  const joined = hasRoom ? all : all.slice(others.length);
  // The core takes tensors with no names in order.
  const placeOf = (dropped: Dropped) => names.indexOf(plainName(dropped.names[0] ?? ""));
  const areNamed = joined.every((dropped) => placeOf(dropped) >= 0);
  const ordered = areNamed ? joined.toSorted((a, b) => placeOf(a) - placeOf(b)) : joined;
  return ordered.map(({ held }) => held);
}
