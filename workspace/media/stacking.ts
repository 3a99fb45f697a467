// Several files of tensors as the samples of one input.
import type { DeclaredInput, Engine, ModelSummary, NamedTensor } from "../../wasm/api/types.ts";
import { baseName, bytesOf, type MediaFile } from "./files.ts";

/** Tables have a sample to a row already, and text would be rounded twice. */
const BINARY_TENSORS = /\.(npy|npz|safetensors|pb)$/i;
const MOST_BYTES = 2 ** 29;

export interface Stack {
  /** The places of the files that it stands for. */
  readonly places: readonly number[];
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** So that the core runs each file's tensor as it would alone. */
function stackedShape(
  count: number,
  shape: readonly number[],
  input: DeclaredInput | undefined,
): number[] {
  const [first] = input?.axes ?? [];
  const lacksBatchAxis = input?.axes?.length === shape.length + 1;
  if (input?.axes?.length === shape.length && first?.size === 1) {
    return [count * (shape[0] ?? 1), ...shape.slice(1)];
  }
  return lacksBatchAxis && first?.size === null ? [count, 1, ...shape] : [count, ...shape];
}

function stacked(tensors: readonly NamedTensor[], input: DeclaredInput | undefined): NamedTensor[] {
  return tensors.slice(0, 1).map((first) => {
    const data = new Uint8Array(first.data.length * tensors.length);
    for (const [place, tensor] of tensors.entries()) {
      data.set(tensor.data, place * first.data.length);
    }
    const name = input ? String(input.name) : first.name;
    return { ...first, name, data, shape: stackedShape(tensors.length, first.shape, input) };
  });
}

/** `name` is that of the input that the files are for, if that was said. */
async function stackOf(
  engine: Engine,
  inputs: readonly DeclaredInput[],
  files: readonly MediaFile[],
  name?: string,
) {
  const named = (wanted?: string) => inputs.find((input) => String(input.name) === wanted);
  const sole = name === undefined && inputs.length === 1 ? inputs[0] : named(name);
  const kindOf = (tensors: readonly NamedTensor[]) =>
    JSON.stringify(tensors.map((tensor) => [tensor.name, tensor.dtype, tensor.shape]));
  const all: (readonly NamedTensor[])[] = [];
  for (const file of files) {
    const read = engine.readTensors(await bytesOf(file));
    const tensors = read.ok ? read.tensors : [];
    const isForInputs =
      tensors.some((tensor) => named(tensor.name)) || (sole && tensors.length === 1);
    if (!isForInputs || kindOf(tensors) !== kindOf(all[0] ?? tensors)) {
      return null;
    }
    all.push(tensors);
  }
  const tensors = (all[0] ?? []).flatMap((first, place, { length }) =>
    stacked(
      all.flatMap((own) => own[place] ?? []),
      (length === 1 ? sole : undefined) ?? named(first.name),
    ),
  );
  return engine.writeTensors(tensors, "npz");
}

/**
 * A stack for each set of files that could only be samples: they hold tensors of the same names, types
 * and shapes, for the same inputs.
 */
export async function stackSamples(
  engine: Engine,
  { declaredInputs }: Pick<ModelSummary, "declaredInputs">,
  files: readonly MediaFile[],
): Promise<Stack[]> {
  const candidates = files.filter(
    ({ path, name }) =>
      BINARY_TENSORS.test(path) && !/^labels?(\.|$)/i.test(name ?? baseName(path)),
  );
  const stacks: Stack[] = [];
  for (const name of new Set(candidates.map((file) => file.name))) {
    const group = candidates.filter((file) => file.name === name);
    const size = group.reduce(
      (sum, { bytes }) => sum + (bytes instanceof Blob ? bytes.size : bytes.length),
      0,
    );
    const bytes =
      group.length > 1 && size <= MOST_BYTES
        ? await stackOf(engine, declaredInputs, group, name)
        : null;
    if (bytes) {
      const path = name === undefined ? "the samples" : `the samples for ${name}`;
      stacks.push({ places: group.map((file) => files.indexOf(file)), path, bytes });
    }
  }
  return stacks;
}
