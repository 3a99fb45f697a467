// What is shared of a work's files: whatever affects the results, and nothing else.
import type { Engine, Outcome } from "../../wasm/api/types.ts";
import { excessOf } from "./size.ts";
import { type Copies, filesOf, type SharedFile, type Snapshot } from "./snapshot.ts";
import { blobOf, bytesIn, readAll } from "./streams.ts";

type Attached = NonNullable<Snapshot["files"]>[number];
/** What is left of each file that is needed at all. */
type Remains = Map<SharedFile, Blob>;

/** A file with no tensors counts as unused too, so the reader's verdict is the sender's. */
const STRAY_TENSORS: Attached = {
  name: "unused-tensors.json",
  role: "tensors",
  content: new Blob(["{}"]),
};

/** Of any model's file, with its external data. */
async function stripModel(
  engine: Engine,
  model: SharedFile,
  data: readonly SharedFile[],
  keepsSamples: boolean,
): Promise<Outcome<{ readonly remains: Remains }>> {
  const options = { data: await readAll(data), keepsSamples };
  const stripped = engine.stripModel(await bytesIn(model.content), options);
  if (!stripped.ok) {
    return stripped;
  }
  const remains: Remains = new Map([[model, blobOf(stripped.bytes)]]);
  data.forEach((file, place) => {
    const bytes = stripped.data[place];
    if (bytes?.length) {
      remains.set(file, blobOf(bytes));
    }
  });
  return { ok: true, remains };
}

/** Of files with one name, the latest are those in effect. */
function filesInEffect(files: readonly Attached[], names: readonly string[]): Attached[] {
  const wanted = [...names];
  const takeName = ({ name }: Attached) =>
    wanted.includes(name) && wanted.splice(wanted.indexOf(name), 1).length > 0;
  return files.toReversed().filter(takeName).toReversed();
}

async function stripTensors(engine: Engine, snapshot: Snapshot, inputNames?: readonly string[]) {
  const { model, files = [] } = snapshot;
  const withRole = (wanted: Attached["role"]) => files.filter(({ role }) => role === wanted);
  const tensors = withRole("tensors");
  const inputs = inputNames ? filesInEffect(tensors, inputNames) : tensors;
  // Names may repeat, so each file goes into a folder of its own.
  const pathOf = (file: Attached) => `${files.indexOf(file)}/${file.name}`;
  const read = (chosen: readonly Attached[]) =>
    readAll(chosen.map((file) => ({ ...file, name: pathOf(file) })));

  const companions = await readAll(model.isBinary ? withRole("data") : tensors);
  const loaded = engine.load(await bytesIn(model.content), companions);
  const stripped = loaded.stripTensors({
    inputs: await read(inputs),
    weights: await read(tensors.filter((file) => !inputs.includes(file))),
    observed: await read(withRole("observed")),
  });
  if (!stripped.ok) {
    return stripped;
  }
  const kept = [...stripped.inputs, ...stripped.weights, ...stripped.observed];
  const byPath = new Map(kept.map(({ path, bytes }) => [path, bytes]));
  const remains: Remains = new Map();
  for (const file of files) {
    const bytes = byPath.get(pathOf(file));
    if (bytes) {
      remains.set(file, blobOf(bytes));
    }
  }
  const makesInputsUp = loaded.inputs.length > 0 && (snapshot.generate ?? []).length > 0;
  return {
    ok: true as const,
    remains,
    usesSamples: !stripped.givesInputs && !makesInputsUp,
    strays: stripped.hadStrayTensor ? [{ ...STRAY_TENSORS, group: inputs.at(-1)?.group }] : [],
  };
}

/**
 * Each file that is needed, stripped and as it was. `inputNames` are those of the files of inputs
 * that are in effect, if later ones have replaced some.
 */
export async function stripSnapshot(
  engine: Engine,
  snapshot: Snapshot,
  inputNames?: readonly string[],
): Promise<Outcome<{ readonly copies: Snapshot<Copies> }>> {
  const { model, files = [] } = snapshot;
  const excess = excessOf(filesOf(snapshot).map(({ content }) => content.size));
  if (excess) {
    return { ok: false, diagnostics: [excess] };
  }
  const tensors = await stripTensors(engine, snapshot, inputNames);
  if (!tensors.ok) {
    return tensors;
  }
  const remains = tensors.remains;
  const reference = files.find(({ role }) => role === "reference");
  const models = [
    { file: model, dataRole: "data", keepsSamples: tensors.usesSamples },
    ...(reference ? [{ file: reference, dataRole: "reference-data", keepsSamples: false }] : []),
  ];
  for (const { file, dataRole, keepsSamples } of models) {
    const data = files.filter(({ role }) => role === dataRole);
    const stripped = await stripModel(engine, file, data, keepsSamples);
    if (!stripped.ok) {
      return stripped;
    }
    for (const [part, content] of stripped.remains) {
      remains.set(part, content);
    }
  }
  const withCopies = <File extends SharedFile>(file: File) => ({
    ...file,
    content: { stripped: remains.get(file) ?? file.content, original: file.content },
  });
  const needed = [...files.filter((file) => remains.has(file)), ...tensors.strays];
  return {
    ok: true,
    copies: { ...snapshot, model: withCopies(model), files: needed.map(withCopies) },
  };
}
