import type { Action, TextFile } from "../state/workbench.ts";

export interface Opening {
  readonly actions: readonly Action[];
  /** A sentence for each file that was left unopened. */
  readonly complaints: readonly string[];
}

/** Only routes a file. The core decides whether it is sound. */
function holdsInputs({ text }: TextFile): boolean {
  return /"inputs"\s*:/.test(text) && !/"(nodes|format)"\s*:/.test(text);
}

async function readText(file: File): Promise<TextFile | string> {
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) {
    return `${file.name} could not be read. If it is a folder, open the files in it.`;
  }
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    return `${file.name} was not opened: it is not UTF-8 text, as an artifact must be.`;
  }
}

/** Takes a model, a file of inputs, or one of each. */
export async function readFiles(files: readonly File[]): Promise<Opening> {
  const results = await Promise.all(files.map(readText));
  const complaints = results.filter((result) => typeof result === "string");
  const texts = results.filter((result) => typeof result !== "string");
  const models = texts.filter((file) => !holdsInputs(file));
  const model = models.find(({ text }) => text.includes('"nodes"')) ?? models[0];
  const inputs = texts.find(holdsInputs);

  const actions: Action[] = [];
  if (model) {
    actions.push({ type: "open", file: model, origin: "file" });
  }
  // Inputs that came with an unreadable model were not meant for the model that is open.
  if (inputs && (model || complaints.length === 0)) {
    actions.push({ type: "setInputs", inputs });
  } else if (inputs) {
    complaints.push(`${inputs.name} was not opened either.`);
  }
  for (const { name } of texts.filter((file) => file !== model && file !== inputs)) {
    complaints.push(`${name} was not opened: the page takes one model and one file of inputs.`);
  }
  return { actions, complaints };
}
