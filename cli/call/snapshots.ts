// What a call says to share, once it is known to open.

import { ArgumentError } from "../../wasm/api/argument-error.ts";
import { wholeOf } from "../../wasm/api/files.ts";
import { createEngine } from "../../wasm/api/index.ts";
import type { Diagnostic, FileContent, GivenFile } from "../../wasm/api/types.ts";
import { lessonFaults } from "../../workspace/lessons/faults.ts";
import { readLesson } from "../../workspace/lessons/files.ts";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import { type Call, snapshotOfCall } from "../../workspace/sharing/calls.ts";
import { upgradeLessonFile, withFormulaVersion } from "../../workspace/sharing/formulas.ts";
import { LARGEST_DOCUMENT } from "../../workspace/sharing/limits.ts";
import { excessOf } from "../../workspace/sharing/size.ts";
import {
  type Copies,
  filesOf,
  mapContents,
  type Snapshot,
  structureOf,
} from "../../workspace/sharing/snapshot.ts";
import { blobOf } from "../../workspace/sharing/streams.ts";
import { stripSnapshot } from "../../workspace/sharing/stripping.ts";
import { ANY_OUTPUT } from "../../workspace/wording/measures.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { Refused } from "./answer.ts";
import { openSource } from "./files.ts";
import { locateModel } from "./folders.ts";
import { hasLimit, measuresOf } from "./measures.ts";
import { readExternalData } from "./opening.ts";
import { readReference } from "./reference.ts";
import { accepted, openSubject, type PlansOptions, readPlan, type Subject } from "./subject.ts";

export interface SnapshotOptions extends PlansOptions {
  readonly structure?: boolean;
  readonly reference?: string;
}

interface Taken {
  readonly copies: Snapshot<Copies>;
  /** For the sender alone. */
  readonly notes: readonly Diagnostic[];
}

function withNothingToStrip(snapshot: Snapshot): Promise<Snapshot<Copies>> {
  return mapContents(snapshot, ({ content }) => ({ stripped: content, original: content }));
}

/** The reference that `--reference` names, as a call has it. */
function referenceOf({ engine }: Subject, location: string): Partial<Call<FileContent>> {
  const { reference, referenceModel } = readReference(engine, location).options;
  if (!referenceModel) {
    return { reference };
  }
  const { file, companions = [] } = referenceModel;
  return { referenceModel: [{ path: location, bytes: file as FileContent }, ...companions] };
}

async function readShared(snapshot: Snapshot<FileContent>, subject: Subject): Promise<Snapshot> {
  const excess = excessOf(filesOf(snapshot).map(({ content }) => content.length));
  if (excess) {
    throw new Refused(subject.files, [excess]);
  }
  const read = await mapContents(snapshot, ({ content }) => blobOf(wholeOf(content)));
  const { name, content } = read.model;
  // A text is decoded as the page decodes it, which drops a byte order mark.
  const model = subject.engine.recognise(snapshot.model.content).isText
    ? { name, content: new Blob([await content.text()]) }
    : { name, isBinary: true, content };
  return { ...read, model };
}

/** The page passes over the kind of an output that is not there, so it would hide a misspelling. */
function requireOutputs(outputNames: readonly string[], named: readonly string[]): void {
  const unknown = named.find((name) => name !== ANY_OUTPUT && !outputNames.includes(name));
  if (unknown !== undefined) {
    throw new ArgumentError(`the model has no output called "${unknown}"`);
  }
}

async function modelSnapshot(
  location: string,
  file: GivenFile,
  options: SnapshotOptions,
): Promise<Taken> {
  const { plan: asked, keep, structure, reference, ...flags } = options;
  const measures = measuresOf(options);
  const subject = await openSubject(location, flags);
  const { engine, model, given, notes } = subject;
  requireOutputs(model.outputNames, Object.keys(measures.outputKinds ?? {}));
  const texts = asked?.map(readPlan) ?? model.defaultPlans;
  const plans = new Map(
    texts.map((text) => engine.parsePlan(text, keep)).map((plan) => [plan.plan, plan]),
  );
  const prepared = accepted(model.prepare(given), subject);
  for (const plan of plans.keys()) {
    accepted(model.checkPlan({ ...given, plan, findWarnings: false }), subject);
  }
  const data = model.externalFiles.flatMap((name) => readExternalData(engine, file, name));
  const snapshot = snapshotOfCall({
    model: [file, ...data],
    inputs: (given.inputs ?? []).filter((input) => "bytes" in input),
    ...(reference !== undefined && referenceOf(subject, reference)),
    plans: [...plans.values()].map(({ parts }) => parts),
    prepared,
    dimensions: options.dim,
    parameters: options.set,
    generate: options.generate,
    seed: options.seed,
    measures,
  });
  if (!structure) {
    const marked = await withFormulaVersion(engine, await readShared(snapshot, subject));
    return { copies: accepted(await stripSnapshot(engine, marked), subject).copies, notes };
  }
  const tokens = accepted(model.convert({ ...given, to: "tokens" }), subject);
  return { copies: await withNothingToStrip(structureOf(snapshot, tokens.text)), notes };
}

async function lessonSnapshot(written: Lesson, options: SnapshotOptions): Promise<Taken> {
  const { plan, keep, structure, reference, inputs, dim, set, generate, seed } = options;
  const settings = [
    plan,
    keep,
    options.outputKind,
    structure,
    reference,
    inputs,
    dim,
    set,
    generate,
    options.text,
    options.picture,
    options.sampleRate,
  ];
  if (seed || hasLimit(options) || settings.some((setting) => setting !== undefined)) {
    throw new ArgumentError("a lesson has its own columns and settings: change them in its file");
  }
  const engine = await createEngine();
  const lesson = upgradeLessonFile(engine, written);
  for (const { plan } of [lesson, ...lesson.fixes].flatMap(({ columns = [] }) => columns)) {
    engine.parsePlan(plan);
  }
  const { title, formula, parameters, columns, limit } = lesson;
  const snapshot = await withFormulaVersion(engine, {
    model: { name: title, content: new Blob([formula]) },
    parameters,
    columns,
    limit,
    lesson,
  });
  const notes = lessonFaults(engine, lesson).map(
    (fault): Diagnostic => ({ ...plainError("bad-lesson", fault), severity: "warning" }),
  );
  return { copies: await withNothingToStrip(snapshot), notes };
}

/** `location` is the path of a model, its folder or a lesson. */
export async function takeSnapshot(location: string, options: SnapshotOptions): Promise<Taken> {
  const file = openSource(locateModel(location).model);
  const isSmall = file.bytes.length <= LARGEST_DOCUMENT;
  const reading = isSmall ? readLesson(new TextDecoder().decode(wholeOf(file.bytes))) : null;
  if (reading?.ok === false) {
    throw new Refused([file], [plainError("bad-lesson", `the file ${reading.message}`)]);
  }
  return reading ? lessonSnapshot(reading.lesson, options) : modelSnapshot(location, file, options);
}
