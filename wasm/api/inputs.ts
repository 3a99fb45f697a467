import type { Core, CoreInput, InputRequest, TextPairs } from "#core";
import { ArgumentError } from "./argument-error.ts";
import { checkedNatural, checkedTensor, checkedText, toBytes, unwrap } from "./boundary.ts";
import { checkedFile, coreFile } from "./files.ts";
import { checkFileSize } from "./limits.ts";
import type { Engine, Input, InputOptions, SourceFile } from "./types.ts";

export function checkedList<Item>(items: readonly Item[], what: string): readonly Item[] {
  if (!Array.isArray(items)) {
    throw new ArgumentError(`${what} must be an array`);
  }
  return items;
}

/** One that is copied into the core. */
export function checkedWholeFile(file: SourceFile): SourceFile {
  if (typeof file?.path !== "string" || !(file.bytes instanceof Uint8Array)) {
    throw new ArgumentError("a file has a path, and its bytes in a Uint8Array");
  }
  checkFileSize(file.path, file.bytes.length);
  return file;
}

export function checkedInput(input: Input): CoreInput {
  const isFile = typeof input === "object" && input !== null && "bytes" in input;
  const content = isFile ? coreFile(checkedFile(input).bytes, input.path) : checkedTensor(input);
  return { ...content, name: checkedText(input.name ?? "", "an input's name") };
}

export function inputRequest(options: InputOptions): InputRequest {
  const { inputs = [], dimensions = {}, otherDimensions, generate = [], seed = 0 } = options;
  return {
    inputs: checkedList(inputs, "inputs").map(checkedInput),
    dimensions: Object.entries(dimensions).map(([name, size]) => ({
      name,
      size: checkedNatural(size, `the size of ${name}`, 2 ** 28),
    })),
    otherDimensions:
      otherDimensions === undefined
        ? undefined
        : checkedNatural(otherDimensions, "otherDimensions", 2 ** 28),
    generate: checkedList(generate, "generate").map((recipe) =>
      checkedText(recipe, "an entry of generate"),
    ),
    seed: checkedNatural(seed, "the seed", 2 ** 32 - 1),
  };
}

export function parameterSettings({ parameters = {} }: InputOptions): TextPairs {
  if (typeof parameters !== "object" || parameters === null) {
    throw new ArgumentError("parameters must be an object of names and values");
  }
  return Object.entries(parameters).map(([name, value]) => [name, String(value)]);
}

export function fileMethods(core: Core) {
  return {
    recognise: (source) => unwrap(core.recognise(coreFile(source))),
    findUnsafeLink: (location, real) =>
      unwrap(core.findUnsafeLink(checkedText(location, "the location"), real)),
    listTensors: (source) => unwrap(core.listTensors(coreFile(source))),
    readTensors(source) {
      const read = unwrap(core.readTensors(coreFile(source)));
      if (!read.ok) {
        return read;
      }
      const tensors = read.tensors.map(({ name, tensor }) => (name ? { ...tensor, name } : tensor));
      return { ok: true, tensors };
    },
    stripModel(source, { data = [], keepsSamples } = {}) {
      const companions = checkedList(data, "the external data").map(checkedWholeFile);
      return unwrap(core.stripModel(toBytes(source), companions, keepsSamples !== false));
    },
    writeTensors(tensors, format) {
      const checked = checkedList(tensors, "tensors").map(checkedTensor);
      return unwrap(core.writeTensors(checked, checkedText(format, "the format"))).bytes;
    },
  } satisfies Partial<Engine>;
}
