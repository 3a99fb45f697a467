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
  // A lone file is opened whatever it holds, so that the core can say what is wrong with it.
  const lone = models.length + complaints.length === 1 ? models[0] : undefined;
  const model = lone ?? models.find(({ text }) => text.includes('"nodes"'));
  const inputs = texts.find(holdsInputs);

  const actions: Action[] = [];
  if (model) {
    actions.push({ type: "open", file: model, origin: "file" });
  }
  // Inputs that came with other files but no artifact were not meant for the model that is open.
  if (inputs && (model || files.length === 1)) {
    actions.push({ type: "setInputs", inputs });
  } else if (inputs) {
    complaints.push(`${inputs.name} was not opened, as no artifact came with it.`);
  }
  for (const { name } of texts.filter((file) => file !== model && file !== inputs)) {
    complaints.push(`${name} was not opened: the page takes one artifact and one file of inputs.`);
  }
  return { actions, complaints };
}
