// Which of the files of inputs that were dropped, one after another, a model runs on.
import type { GivenFile, Input, InputReport, Outcome } from "../../wasm/api/types.ts";
import type { Snapshot } from "../../workspace/sharing/snapshot.ts";

export type InputFile = Input & GivenFile;
type Prepare<Prepared = InputReport> = (files: readonly InputFile[]) => Outcome<Prepared>;

/** The files that stand in the way of a run. Of two that clash, it is the later. */
export function faultyFiles(files: readonly InputFile[], prepare: Prepare): InputFile[] {
  const alone = files.findLast((file) => prepare(files.filter((other) => other !== file)).ok);
  if (alone) {
    return [alone];
  }
  // A model may not run until it has all its inputs, so a file is blamed only for a new fault.
  const faultOf = (chosen: readonly InputFile[]) => {
    const prepared = prepare(chosen);
    const [fault] = prepared.ok ? [] : prepared.diagnostics;
    return fault?.code === "awaits-inputs" ? undefined : fault?.message;
  };
  const sound: InputFile[] = [];
  for (const file of files) {
    const fault = faultOf([...sound, file]);
    if (fault === undefined || fault === faultOf(sound)) {
      sound.push(file);
    }
  }
  return files.filter((file) => !sound.includes(file));
}

/** The older files, each held to those of its inputs that the newer ones do not give. */
function carriedOver(older: readonly InputFile[], newer: readonly InputFile[], prepare: Prepare) {
  const given = (files: readonly InputFile[]) => {
    const prepared = prepare(files);
    return prepared.ok ? prepared.inputs.filter(({ source }) => source === "given") : [];
  };
  const replaced = given(newer).map(({ name }) => name);
  return given(older)
    .filter(({ name }) => !replaced.includes(name))
    .flatMap(({ name, file: source }) => {
      const file = older.find(({ path }) => path === source);
      return file ? [{ ...file, name: String(name) }] : [];
    });
}

function overlaid(older: readonly InputFile[], newer: readonly InputFile[], prepare: Prepare) {
  const both = [...older, ...newer];
  const prepared = prepare(both);
  if (prepared.ok) {
    return both;
  }
  // A new file takes the place of a bad one, and of no good one that came with that.
  const faulty = prepare(older).ok ? [] : faultyFiles(older, prepare);
  const sound = older.filter((file) => !faulty.includes(file));
  const mended = faulty.length > 0 ? prepare([...sound, ...newer]) : prepared;
  if (mended.ok || mended.diagnostics[0]?.code !== "argument-count") {
    return [...sound, ...newer];
  }
  const carried = [...carriedOver(sound, newer, prepare), ...newer];
  return prepare(carried).ok ? carried : newer;
}

/** Files add up, so that inputs can be dropped one by one. For each input, the latest wins. */
export function filesInEffect<Prepared extends InputReport>(
  drops: readonly (readonly InputFile[])[],
  prepare: Prepare<Prepared>,
) {
  const groups = drops.filter(({ length }) => length > 0);
  const all = groups.flat();
  const prepared = prepare(all);
  if (prepared.ok || groups.length <= 1) {
    return { files: all, prepared };
  }
  const files = groups.reduce((older, newer) => overlaid(older, newer, prepare));
  return { files, prepared: prepare(files) };
}

/** A file that is partly replaced is listed once for each input that it still gives. */
export function heldToInputs(snapshot: Snapshot, inEffect: readonly InputFile[]): Snapshot {
  const files = snapshot.files?.flatMap((file) => {
    const isOpen = file.role === "tensors" && file.input === undefined;
    const uses = inEffect.filter(({ path, name }) => isOpen && path === file.name && name);
    return uses.length > 0 ? uses.map(({ name }) => ({ ...file, input: name })) : [file];
  });
  return { ...snapshot, files };
}
