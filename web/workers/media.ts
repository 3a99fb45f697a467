// The part of a worker's service that makes inputs. Its code and libraries load when first needed.
import type { Engine } from "../../wasm/api/types.ts";
import type { MediaRequest } from "../../workspace/media/inputs.ts";
import { knowsItsInputs } from "../../workspace/wording/dimensions.ts";
import type { HeldFile } from "../state/workbench.ts";
import { loadModel, type Subject } from "./session.ts";

/** Null for an invalid model, whose inputs are not known. */
export async function madeInputs(engine: Engine, subject: Subject, request: MediaRequest) {
  const { makeInputs } = await import("../../workspace/media/inputs.ts");
  const model = await loadModel(engine, subject);
  return knowsItsInputs(model) ? makeInputs(engine, model, request) : null;
}

export async function stackedSamples(engine: Engine, subject: Subject, files: readonly HeldFile[]) {
  const { stackSamples } = await import("../../workspace/media/stacking.ts");
  const named = files.map(({ name, content }) => ({ path: name, bytes: content }));
  return stackSamples(engine, await loadModel(engine, subject), named);
}
