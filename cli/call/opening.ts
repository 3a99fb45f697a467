// Loading a model with the files that belong to it.
import fs from "node:fs";
import path from "node:path";
import type { Engine, GivenFile } from "../../wasm/api/types.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { Refused } from "./answer.ts";
import { openSource } from "./files.ts";

function isInside(folder: string, file: string): boolean {
  const [first] = path.relative(folder, file).split(path.sep);
  return first !== ".." && !path.isAbsolute(path.relative(folder, file));
}

/** The core has refused paths that climb out of the folder, but it cannot see symbolic links. */
export function readExternalData(model: GivenFile, location: string): GivenFile[] {
  const file = path.join(path.dirname(model.path), location);
  if (!fs.existsSync(file) || !fs.statSync(file).isFile()) {
    return [];
  }
  // A download cache links the model and its data alike into one folder of blobs.
  const homes = [
    fs.realpathSync(path.dirname(model.path)),
    path.dirname(fs.realpathSync(model.path)),
  ];
  if (!homes.some((home) => isInside(home, fs.realpathSync(file)))) {
    const message = `${location} is a link to a file outside the model's folder`;
    const fix = "copy the file beside the model";
    throw new Refused([model], [{ ...plainError("unsafe-path", message), fix }]);
  }
  return [{ path: location, bytes: openSource(file).bytes }];
}

/** The first reading tells whether any other file is needed, and most models need none. */
export function openModel(engine: Engine, file: GivenFile, weights: readonly GivenFile[]) {
  const model = engine.load(file.bytes);
  const companions = model.takesWeights
    ? weights
    : model.externalFiles.flatMap((location) => readExternalData(file, location));
  return { companions, model: companions.length > 0 ? engine.load(file.bytes, companions) : model };
}
