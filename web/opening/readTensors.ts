// Files of tensors become the model's inputs, or a column of observed outputs.

import { blobOf } from "../../workspace/sharing/streams.ts";
import { heldFile } from "../state/files.ts";
import type { Action, HeldFile, Work } from "../state/workbench.ts";
import type { TensorUse } from "../workers/sorting.ts";
import { subjectOf } from "../workers/subject.ts";
import type { Advisor } from "./advisor.ts";
import type { Opening } from "./readFiles.ts";

function attach(files: readonly HeldFile[]): Action[] {
  const attachments = files.map((file) => ({ ...file, role: "tensors" as const }));
  return files.length > 0 ? [{ type: "attach", files: attachments }] : [];
}

/** Files that can only be samples of the same inputs become one. */
async function stacked(files: readonly HeldFile[], work: Work, core: Advisor): Promise<HeldFile[]> {
  const stacks =
    files.length > 1 ? await core.stackSamples(subjectOf(work), files).catch(() => []) : [];
  const others = files.filter((_, place) => !stacks.some(({ places }) => places.includes(place)));
  return [...stacks.map(({ path, bytes }) => heldFile(path, blobOf(bytes))), ...others];
}

export async function observe(files: readonly HeldFile[], work: Work, core: Advisor) {
  if (files.length === 0) {
    return [];
  }
  const joined = await core.joinOutputs(subjectOf(work), work.observed, files);
  return [{ type: "observe", files: joined } satisfies Action];
}

function namesOf(files: readonly HeldFile[]): string {
  return files.map(({ name }) => name).join(", ");
}

/** `work` is the one that they are for, with any external data that came with them. */
export async function readTensors(
  files: readonly HeldFile[],
  work: Work,
  core: Advisor,
): Promise<Omit<Opening, "complaints">> {
  // If the model is too much for the core, the check of the work will say so.
  const sortings = await core.sortTensors(subjectOf(work), files).catch(() => []);
  const taken = (wanted: TensorUse) =>
    files.flatMap((file, place) => {
      const { use = "inputs", input } = sortings[place] ?? {};
      return use === wanted ? [input ? { ...file, input } : file] : [];
    });
  const [inputs, outputs, unclear] = [taken("inputs"), taken("outputs"), taken("unclear")];
  const actions = [
    ...attach(await stacked(inputs, work, core)),
    ...(await observe(outputs, work, core)),
  ];

  if (unclear.length > 0) {
    const text = `The tensors in ${namesOf(unclear)} could be this model's inputs, or outputs observed on a device. Which are they?`;
    const answers = [
      { title: "Inputs", actions: attach(await stacked(unclear, work, core)) },
      { title: "Observed outputs", actions: await observe([...outputs, ...unclear], work, core) },
    ];
    return { actions, question: { text, answers } };
  }
  if (outputs.length > 0) {
    const text = `The tensors in ${namesOf(outputs)} match this model's outputs, and are shown as the column "observed".`;
    const undoing: Action[] = [{ type: "observe", files: work.observed }, ...attach(outputs)];
    const answers = [{ title: "Use them as inputs instead", actions: undoing }];
    return { actions, question: { text, answers } };
  }
  return { actions };
}
