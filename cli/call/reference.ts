// What `--reference` names: a plan, a file that holds one, or another model.
import fs from "node:fs";
import { basename } from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import { wholeOf } from "../../wasm/api/files.ts";
import type { Engine, MeasureOptions } from "../../wasm/api/types.ts";
import { openSource } from "./files.ts";
import { locateModel } from "./folders.ts";
import { readExternalData } from "./opening.ts";

export interface Reference {
  readonly options: MeasureOptions;
  /** For people. */
  readonly name: string;
}

export function readReference(engine: Engine, given: string): Reference {
  // A folder may be called float64 by chance, so one counts only as a path.
  const argument = /[/\\]/.test(given) ? locateModel(given).model : given;
  const ofPlan = (text: string) => {
    const { plan } = engine.parsePlan(text);
    return { options: { reference: plan }, name: plan };
  };
  // A plan's own dots are in numbers, so whatever ends in an extension was meant as a file.
  const isFile = fs.statSync(argument, { throwIfNoEntry: false })?.isFile();
  if (!isFile && !/\.[a-z]{2,}$/i.test(argument)) {
    return ofPlan(argument);
  }
  const file = openSource(argument);
  const { kind, description, isPlan } = engine.recognise(file.bytes);
  if (isPlan) {
    return ofPlan(new TextDecoder().decode(wholeOf(file.bytes)));
  }
  if (kind !== "model") {
    throw new ArgumentError(
      `the reference must be a model or a plan, but ${argument} is ${description}`,
    );
  }
  const { externalFiles } = engine.load(file.bytes);
  const companions = externalFiles.flatMap((location) => readExternalData(engine, file, location));
  const referenceModel = { file: file.bytes, companions };
  return { options: { referenceModel }, name: `${basename(argument)} in float64` };
}
