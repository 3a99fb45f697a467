// Picks from dropped folders what is worth reading.
import { baseName, configName } from "../../workspace/media/files.ts";
import {
  configsFor,
  describeSkipped,
  type Entry,
  folderOf,
  isClutter,
  isHidden,
  modelsIn,
  NO_MODEL_ADVICE,
  samplesBeside,
  samplesIn,
} from "../../workspace/media/folders.ts";
import { heldFile, renamed } from "../state/files.ts";
import type { Advisor } from "./advisor.ts";
import type { Shelf } from "./readFiles.ts";

interface Dropped extends Entry {
  readonly file: File;
}

/** Files have their own names again, with no folders. */
export interface Picked {
  /** A model with its external data, and whatever was dropped to be used. */
  readonly files: readonly File[];
  /** What merely lies beside the model. */
  readonly tensors: readonly File[];
  readonly found: readonly File[];
  readonly shelf?: Shelf;
  readonly complaints: readonly string[];
}

const LINKS =
  "A browser does not follow the links of a download cache, so copy the files themselves into a folder";

function bare(entries: readonly Dropped[]): File[] {
  return entries.map(({ file, path }) =>
    path.includes("/") ? renamed(file, baseName(path)) : file,
  );
}

function isLoose({ path }: Entry): boolean {
  return !path.includes("/");
}

function topOf({ path }: Entry): string {
  return path.slice(0, path.indexOf("/") + 1);
}

function ofSamples(entries: readonly Dropped[]): Picked {
  const inFolders = entries.filter((entry) => !isLoose(entry));
  const { files, skipped } = samplesIn(inFolders);
  const complaints = skipped.length > 0 ? [`${describeSkipped(skipped)}.`] : [];
  const folder = inFolders[0]?.path.split("/")[0];
  if (folder && files.length === 0) {
    complaints.push(`The folder ${folder} holds no model and no inputs. ${LINKS}.`);
  }
  return {
    files: bare([...entries.filter(isLoose), ...files]),
    tensors: [],
    found: [],
    complaints,
  };
}

/** `chosen` is the path of the model to open, if the user has chosen one. */
export async function sortFolder(
  files: readonly File[],
  core: Advisor,
  chosen?: string,
): Promise<Picked> {
  const entries = files
    .map((file) => ({ file, path: file.name, size: file.size }))
    .filter(({ path }) => !isHidden(path));
  // All the files of a model's folder may be dropped without the folder.
  const isFolder = entries.some((entry) => !isLoose(entry) || configName(entry.path));
  const models = isFolder ? modelsIn(entries) : [];
  const model = models.find(({ path }) => path === chosen) ?? models[0];
  if (!model) {
    // The configs of such a repository are not for the model that is open.
    const hasWeights = entries.some(
      (entry) => isClutter(entry) && /\.(safetensors|bin)$/.test(entry.path),
    );
    const isRepository =
      hasWeights && entries.some(({ path }) => configName(path) === "config.json");
    const complaints = [`The folder ${NO_MODEL_ADVICE}.`];
    return isRepository ? { files: [], tensors: [], found: [], complaints } : ofSamples(entries);
  }
  const wanted = await core.externalFiles(heldFile(model.path, model.file));
  const beside = entries
    .filter(({ path }) => path.startsWith(folderOf(model.path)))
    .sort((left, right) => left.path.length - right.path.length);
  const data = wanted.flatMap((name) => beside.find(({ path }) => baseName(path) === name) ?? []);
  const rest = entries.filter((entry) => !models.includes(entry) && !data.includes(entry));
  const loose = rest.filter((entry) => isLoose(entry) && !isClutter(entry));
  // A folder that was dropped beside the model, or beside its folder, is there to be used.
  const areOfOneFolder = loose.some(({ path }) => path === "config.json");
  const isApart = (entry: Entry) =>
    !areOfOneFolder && !models.some((any) => topOf(any) === topOf(entry));
  const inFolders = rest.filter((entry) => !isLoose(entry) && !isApart(entry));
  const samples = ofSamples(rest.filter((entry) => !isLoose(entry) && isApart(entry)));
  const offered = samplesBeside([...inFolders, ...models], model.path);
  return {
    files: [
      ...bare([model, ...data, ...loose, ...configsFor(inFolders, model.path)]),
      ...samples.files,
    ],
    tensors: bare(offered.tensors),
    found: bare(offered.media),
    shelf:
      models.length > 1
        ? { files, models: models.map(({ path, size }) => ({ path, size })), chosen: model.path }
        : undefined,
    complaints: samples.complaints,
  };
}
