// Finds a model in its folder, and the files that come with it.
import fs from "node:fs";
import path from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { CONFIG_NAMES } from "../../workspace/media/files.ts";
import {
  configsFor,
  type Entry,
  isHidden,
  modelsIn,
  NO_MODEL_ADVICE,
  samplesBeside,
} from "../../workspace/media/folders.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { systemReason } from "./disk-file.ts";

const MOST_ENTRIES = 100_000;
const OTHERS_LISTED = 12;

/** All are paths as the user would write them. */
export interface Location {
  readonly model: string;
  readonly configs: readonly string[];
  /** What a folder that was named offers to run on. */
  readonly tensors: readonly string[];
  readonly media: readonly string[];
  readonly notes: readonly Diagnostic[];
}

/** Undefined also for a link that leads nowhere, or in a circle. */
function statOf(file: string): fs.Stats | undefined {
  return fs.existsSync(file) ? fs.statSync(file) : undefined;
}

export function isFolder(location: string): boolean {
  return statOf(location)?.isDirectory() === true;
}

/** Links to files are followed, since a download cache has nothing else. Links to folders are not. */
export function listFolder(folder: string): Entry[] {
  const entries: Entry[] = [];
  function visit(prefix: string): void {
    for (const child of fs.readdirSync(path.join(folder, prefix), { withFileTypes: true })) {
      const own = prefix + child.name;
      if (child.isDirectory() && !isHidden(`${own}/`)) {
        visit(`${own}/`);
      }
      const stats = isHidden(own) ? undefined : statOf(path.join(folder, own));
      if (stats?.isFile() && entries.push({ path: own, size: stats.size }) > MOST_ENTRIES) {
        throw new Error(`it holds more than ${counted(MOST_ENTRIES, "file")}`);
      }
    }
  }
  try {
    visit("");
  } catch (error) {
    throw new ArgumentError(`cannot read ${folder}: ${systemReason(error)}`);
  }
  return entries;
}

/** A repository keeps its configs above its folder onnx. */
function configsBeside(model: string): string[] {
  const home = path.dirname(model);
  const folders = /^onnx/i.test(path.basename(path.resolve(home)))
    ? [home, path.join(home, "..")]
    : [home];
  return CONFIG_NAMES.flatMap(
    (name) =>
      folders.map((folder) => path.join(folder, name)).find((file) => statOf(file)?.isFile()) ?? [],
  );
}

function noteOfChoice(others: readonly string[]): Diagnostic {
  const more = others.length > OTHERS_LISTED ? ", ..." : "";
  return {
    ...plainError(
      "input-reading",
      `this is one of ${others.length + 1} models in the folder, and the widest by its name`,
    ),
    severity: "note",
    fix: `for another, name its file: ${others.slice(0, OTHERS_LISTED).join(", ")}${more}`,
  };
}

/** `argument` is a model's file, or its folder. */
export function locateModel(argument: string): Location {
  if (!isFolder(argument)) {
    return { model: argument, configs: configsBeside(argument), tensors: [], media: [], notes: [] };
  }
  const entries = listFolder(argument);
  const [chosen, ...others] = modelsIn(entries);
  if (!chosen) {
    throw new ArgumentError(`the folder ${argument} ${NO_MODEL_ADVICE}`);
  }
  const paths = (some: readonly Entry[]) => some.map((entry) => path.join(argument, entry.path));
  const model = path.join(argument, chosen.path);
  const { tensors, media } = samplesBeside(entries, chosen.path);
  return {
    model,
    configs: [...configsBeside(model), ...paths(configsFor(entries, chosen.path))],
    tensors: paths(tensors),
    media: paths(media),
    notes: others.length > 0 ? [noteOfChoice(paths(others))] : [],
  };
}
