// What a link or a workspace file gives away, in plain words.
import type { Refusal } from "../../wasm/api/types.ts";
import { sizeText } from "../../workspace/sharing/refusal.ts";
import type { PartialSnapshot, SharedFile } from "../../workspace/sharing/snapshot.ts";
import { counted } from "../../workspace/wording/counts.ts";

type Content = PartialSnapshot["model"]["content"];

const ROLES = {
  tensors: "inputs or weights",
  data: "weights",
  observed: "outputs",
  reference: "reference model",
  "reference-data": "reference model's weights",
};

function describeFile({ name, content }: SharedFile<Content>, held: string): string {
  return content instanceof Blob
    ? `${held}: ${name}, ${sizeText(content.size)}`
    : `The address, size and hash of ${name}, and so all of it while your host serves it`;
}

function describeLesson({ lesson, progress }: PartialSnapshot): string[] {
  const text = typeof lesson === "string" ? "The lesson's name" : "The lesson's text and answers";
  return lesson === undefined
    ? []
    : [progress ? `${text}, your answer and your place in it` : text];
}

export function refusalText({ diagnostics: [fault] }: Refusal): string {
  return `This cannot be shared: ${[fault?.message, fault?.fix].filter(Boolean).join("; ")}.`;
}

/** `model` says what the model's file is, where that is not the whole model. */
export function describeContents(
  snapshot: PartialSnapshot,
  model = "This model, with its names and the weights and values that it uses",
): string[] {
  const { files = [], columns } = snapshot;
  return [
    describeFile(snapshot.model, model),
    ...files.map((file) => describeFile(file, `The values in use of your ${ROLES[file.role]}`)),
    ...describeLesson(snapshot),
    `The plans of ${counted(columns.length, "column")}, your settings, and what you have selected`,
  ];
}
