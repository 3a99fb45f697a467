import { createEngine, type Engine, type Model, type Outcome, type Tensor } from "../api/index.ts";
import { Refused } from "./answer.ts";
import { readSource, type SourceFile } from "./files.ts";

/** The options of every command that runs or rewrites a model. */
export interface SubjectOptions {
  readonly inputs?: string;
  readonly plan: string;
}

/** A model, with what the call says to run it on. */
export interface Subject {
  readonly engine: Engine;
  readonly file: SourceFile;
  readonly model: Model;
  readonly inputs: readonly Tensor[] | undefined;
  /** In its full spelling. */
  readonly plan: string;
}

/** The result, or else the command ends with diagnostics that point into `file`. */
export function accepted<Result>(outcome: Outcome<Result>, file: SourceFile): Result {
  if (!outcome.ok) {
    throw new Refused(file, outcome.diagnostics);
  }
  return outcome;
}

/** A wrong call is reported before a faulty model, and a faulty model before faulty inputs. */
export async function openSubject(path: string, options: SubjectOptions): Promise<Subject> {
  const file = readSource(path);
  const inputsFile = options.inputs === undefined ? undefined : readSource(options.inputs);
  const engine = await createEngine();
  const { plan } = engine.parsePlan(options.plan);
  const model = engine.load(file.bytes);
  if (model.status === "invalid") {
    throw new Refused(file, model.diagnostics);
  }
  const inputs = inputsFile && accepted(engine.readInputs(inputsFile.bytes), inputsFile).inputs;
  return { engine, file, model, inputs, plan };
}
