// Loading a model with the files that belong to it.
import fs from "node:fs";
import path from "node:path";
import type { Engine, GivenFile } from "../../wasm/api/types.ts";
import { Refused } from "./answer.ts";
import { openSource } from "./files.ts";

function realParts(file: string): string[] {
  return fs.realpathSync(file).split(path.sep).filter(Boolean);
}

export function readExternalData(engine: Engine, model: GivenFile, location: string): GivenFile[] {
  const file = path.join(path.dirname(model.path), location);
  if (!fs.existsSync(file) || !fs.statSync(file).isFile()) {
    return [];
  }
  const unsafe = engine.findUnsafeLink(location, {
    data: realParts(file),
    folder: realParts(path.dirname(model.path)),
    model: realParts(model.path),
  });
  if (unsafe) {
    throw new Refused([model], [unsafe]);
  }
  return [{ path: location, bytes: openSource(file).bytes }];
}

/** The first reading tells whether any other file is needed, and most models need none. */
export function openModel(engine: Engine, file: GivenFile, weights: readonly GivenFile[]) {
  const model = engine.load(file.bytes);
  const companions = model.takesWeights
    ? weights
    : model.externalFiles.flatMap((location) => readExternalData(engine, file, location));
  return { companions, model: companions.length > 0 ? engine.load(file.bytes, companions) : model };
}
