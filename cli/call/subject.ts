import { createEngine } from "../../wasm/api/index.ts";
import type {
  Diagnostic,
  Engine,
  GivenFile,
  InputOptions,
  Model,
  Outcome,
} from "../../wasm/api/types.ts";
import type { MediaFile } from "../../workspace/media/files.ts";
import { Refused } from "./answer.ts";
import { openSource, readSource } from "./files.ts";
import { locateModel } from "./folders.ts";
import { configFiles, gatherInputs, type InputFlags, readNamed } from "./inputs.ts";
import type { MeasureFlags } from "./measures.ts";
import { openModel } from "./opening.ts";

/** The options of every command that runs or rewrites a model. */
export interface SubjectOptions extends InputFlags {
  readonly plan?: string;
  readonly keep?: readonly string[];
  /** Whether the output is this plan again, with no less in it, and so may take its file's place. */
  readonly rewritesPlan?: boolean;
}

/** The options of a command that takes any number of plans. */
export interface PlansOptions extends InputFlags, MeasureFlags {
  readonly plan?: readonly string[];
  readonly keep?: readonly string[];
}

/** A model, with what the call says to run it on. */
export interface Subject {
  readonly engine: Engine;
  /** The model's file, and then those of the inputs. */
  readonly files: readonly GivenFile[];
  /** What the model was loaded from, for another thread to do the same. */
  readonly loadedFrom: Parameters<Engine["load"]>;
  readonly model: Model;
  readonly given: InputOptions;
  /** Its tokenizer and the like, not yet read. */
  readonly configs: readonly MediaFile[];
  /** How the model and its inputs were found and made. The model's diagnostics end with these. */
  readonly notes: readonly Diagnostic[];
  /** In its full spelling. */
  readonly plan: string;
}

/** The result, or else the command ends with its diagnostics. */
export function accepted<Result>(outcome: Outcome<Result>, { files, notes }: Subject): Result {
  if (!outcome.ok) {
    throw new Refused(files, [...outcome.diagnostics, ...notes]);
  }
  return outcome;
}

/** A spelling, or the path of a file that holds the JSON form. */
export function readPlan(argument: string): string {
  return planIn(argument, false);
}

function planIn(argument: string, mayBeReplaced: boolean): string {
  return /\.json$/i.test(argument)
    ? new TextDecoder().decode(readSource(argument, mayBeReplaced).bytes)
    : argument;
}

/** A wrong call is reported before a faulty model, and a faulty model before faulty inputs. */
export async function openSubject(path: string, options: SubjectOptions): Promise<Subject> {
  const location = locateModel(path);
  const file = openSource(location.model);
  const named = await readNamed(location, options);
  const engine = await createEngine();
  const { plan } = engine.parsePlan(
    planIn(options.plan ?? "declared", options.rewritesPlan === true),
    options.keep,
  );
  const { model: loaded, companions } = openModel(engine, file, named.tensors);
  const { inputs, notes } = await gatherInputs(engine, loaded, location, named, options);
  // A copy would work out the model's nodes, which it does only when asked.
  const model: Model = Object.create(loaded, {
    diagnostics: { value: [...loaded.diagnostics, ...notes] },
    runRemarks: { value: [...loaded.runRemarks, ...notes] },
    analysisRemarks: { value: [...loaded.analysisRemarks, ...notes] },
  });
  const given = {
    inputs,
    dimensions: options.dim,
    generate: options.generate,
    seed: options.seed,
    parameters: options.set,
  };
  return {
    engine,
    files: [file, ...inputs],
    loadedFrom: [file.bytes, companions],
    model,
    given,
    configs: configFiles(location, named),
    notes,
    plan,
  };
}

/** With no plan given, the model is computed as its own runtimes would compute it. */
export async function openSubjectToRun(path: string, options: SubjectOptions): Promise<Subject> {
  const subject = await openSubject(path, options);
  if (options.plan !== undefined) {
    return subject;
  }
  const { plan } = subject.engine.parsePlan(subject.model.defaultPlan, options.keep);
  return { ...subject, plan };
}
