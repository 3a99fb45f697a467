// From what --inputs and --text say, and what lies beside the model, to files of tensors.
import fs from "node:fs";
import path from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Diagnostic, Engine, GivenFile, Input, Model } from "../../wasm/api/types.ts";
import { configName, kindOf, type MediaFile } from "../../workspace/media/files.ts";
import { describeSkipped, samplesIn } from "../../workspace/media/folders.ts";
import type { PictureChoices } from "../../workspace/media/picture-choices.ts";
import { stackSamples } from "../../workspace/media/stacking.ts";
import { knowsItsInputs } from "../../workspace/wording/dimensions.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { Refused } from "./answer.ts";
import { openSource, readSource } from "./files.ts";
import { isFolder, type Location, listFolder } from "./folders.ts";

/** The options that say what a model runs on. */
export interface InputFlags {
  readonly inputs?: readonly string[];
  readonly text?: readonly string[];
  readonly picture?: PictureChoices;
  readonly sampleRate?: number;
  readonly dim?: Readonly<Record<string, number>>;
  readonly set?: Readonly<Record<string, string>>;
  readonly generate?: readonly string[];
  readonly seed?: number;
}

/** The notes themselves name no option, since the page shows them too. */
const ADVICE: Readonly<Record<string, string>> = {
  "sample-text": "give your own with --text, or a file of lines with --inputs",
  "guessed-picture": "change any of these as in --picture mean=0.5",
  "guessed-rate": "set it with --sample-rate",
};

export type TensorFile = Input & GivenFile;

/** The files that a call names, by kind. */
export interface Named {
  readonly tensors: readonly TensorFile[];
  readonly media: readonly MediaFile[];
  readonly notes: readonly Diagnostic[];
}

/** "FILE" or "INPUT=FILE". A path may hold an equals sign too. */
function splitArgument(argument: string): { name?: string; location: string } {
  const equals = argument.indexOf("=");
  return equals <= 0 || fs.existsSync(argument)
    ? { location: argument }
    : { name: argument.slice(0, equals), location: argument.slice(equals + 1) };
}

function readTensorFile(location: string, name: string | undefined): TensorFile {
  return name === undefined ? openSource(location) : { ...openSource(location), name };
}

export function readInput(argument: string): TensorFile {
  const { name, location } = splitArgument(argument);
  return readTensorFile(location, name);
}

/** A folder of photographs is never in memory at once. */
function unread(location: string, name?: string): MediaFile {
  return {
    path: location,
    name,
    get bytes() {
      return readSource(location).bytes;
    },
  };
}

function remark(message: string, severity: Diagnostic["severity"]): Diagnostic {
  return { ...plainError("ignored-input", message), severity };
}

/** Someone who shapes random inputs wants those, and not what lies beside the model. */
function choosesInputs({ inputs = [], text, generate, dim }: InputFlags): boolean {
  const isData = (argument: string) =>
    splitArgument(argument).name !== "labels" && !configName(argument);
  return inputs.some(isData) || [text, generate, dim].some((flag) => flag !== undefined);
}

export async function readNamed(location: Location, flags: InputFlags): Promise<Named> {
  const named = {
    tensors: [] as TensorFile[],
    media: [] as MediaFile[],
    notes: [...location.notes],
  };
  const takesOwn = !choosesInputs(flags) && !flags.picture && !flags.sampleRate;
  for (const argument of [...(takesOwn ? location.tensors : []), ...(flags.inputs ?? [])]) {
    const { name, location: given } = splitArgument(argument);
    if (!isFolder(given)) {
      const file = readTensorFile(given, name);
      const isMedia = name !== "labels" && (await kindOf(file));
      (isMedia ? named.media : named.tensors).push(file);
      continue;
    }
    const { files, skipped } = samplesIn(listFolder(given));
    if (files.length === 0) {
      throw new ArgumentError(`the folder ${given} holds no PNG, JPEG, WAV, text or tensors`);
    }
    for (const file of files.map((entry) => unread(path.join(given, entry.path), name))) {
      if (await kindOf(file)) {
        named.media.push(file);
      } else {
        named.tensors.push(
          readTensorFile(
            file.path,
            /^labels?\./i.test(path.basename(file.path)) ? undefined : name,
          ),
        );
      }
    }
    named.notes.push(...(skipped.length > 0 ? [remark(describeSkipped(skipped), "warning")] : []));
  }
  return named;
}

async function stackedTensors(
  engine: Engine,
  model: Model,
  files: readonly TensorFile[],
): Promise<TensorFile[]> {
  const stacks = await stackSamples(engine, model, files);
  const others = files.filter((_, place) => !stacks.some(({ places }) => places.includes(place)));
  return [...stacks.map(({ path: name, bytes }) => ({ path: name, bytes })), ...others];
}

/** The inputs that these files name. */
function namesIn(engine: Engine, files: readonly TensorFile[]): string[] {
  return files.flatMap((file) => {
    const read = file.name === undefined ? engine.listTensors(file.bytes) : undefined;
    const stem = path.parse(file.path).name;
    return read?.ok ? read.tensors.map(({ name }) => name ?? stem) : (file.name ?? []);
  });
}

/** Those beside the model, and then those that the call names. */
export function configFiles({ configs }: Location, { media }: Named): MediaFile[] {
  return [
    ...configs.map((config) => unread(config)),
    ...media.filter((file) => configName(file.path)),
  ];
}

/** The files that the model runs on, and what there is to say of them. */
export async function gatherInputs(
  engine: Engine,
  model: Model,
  location: Location,
  named: Named,
  flags: InputFlags,
) {
  const { text, picture, sampleRate } = flags;
  if (!knowsItsInputs(model)) {
    return { inputs: named.tensors, notes: named.notes };
  }
  const inputs = await stackedTensors(engine, model, named.tensors);
  const isAsked =
    named.media.length > 0 || [text, picture, sampleRate].some((flag) => flag !== undefined);
  const mayGuess = !choosesInputs(flags) && inputs.every(({ name }) => name === "labels");
  if (!isAsked && !(mayGuess && location.configs.length + location.media.length > 0)) {
    return { inputs, notes: named.notes };
  }
  const { makeInputs } = await import("../../workspace/media/inputs.ts");
  const made = await makeInputs(engine, model, {
    files: [...location.configs.map((config) => unread(config)), ...named.media],
    found: mayGuess ? location.media.map((file) => unread(file)) : [],
    sampleText: isAsked || mayGuess,
    given: namesIn(engine, inputs),
    dimensions: flags.dim,
    text,
    picture,
    sampleRate,
  });
  if (!made.ok) {
    const [fault] = made.diagnostics;
    if (fault?.code === "wrong-call") {
      throw new ArgumentError(fault.message);
    }
    if (isAsked) {
      throw new Refused([{ path: location.model, bytes: new Uint8Array() }], made.diagnostics);
    }
    // What nobody asked for must not stop the command.
    const warnings = made.diagnostics.map((said) => ({ ...said, severity: "warning" as const }));
    return { inputs, notes: [...named.notes, ...warnings] };
  }
  if ((picture && !made.picture) || (sampleRate && !made.sampleRate)) {
    throw new ArgumentError(
      picture && !made.picture
        ? "--picture needs pictures among the --inputs"
        : "--sample-rate needs WAV files, and a model that takes a waveform",
    );
  }
  const notes = made.diagnostics.map((said) => ({
    ...said,
    fix: said.fix ?? ADVICE[said.code] ?? null,
  }));
  return { inputs: [...inputs, ...made.inputs], notes: [...named.notes, ...notes] };
}
