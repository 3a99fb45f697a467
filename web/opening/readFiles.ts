import type { Recognition } from "../../wasm/api/types.ts";
import type { PartialSnapshot } from "../../workspace/sharing/snapshot.ts";
import { holdFile, LARGEST_COPIED_DROP } from "../state/files.ts";
import {
  type Action,
  type Attachment,
  type HeldFile,
  type ModelFile,
  newWork,
  type Work,
} from "../state/workbench.ts";
import type { Advisor } from "./advisor.ts";
import { observe, readTensors } from "./readTensors.ts";

/** Something that only the user can decide. Until then, none of the answers' actions is taken. */
export interface Question {
  readonly text: string;
  readonly answers: readonly { readonly title: string; readonly actions: readonly Action[] }[];
}

/** A dropped folder with several models. It is not stored, since the others may be gigabytes. */
export interface Shelf {
  readonly files: readonly File[];
  readonly models: readonly { readonly path: string; readonly size: number }[];
  readonly chosen: string;
}

export interface Opening {
  readonly actions: readonly Action[];
  /** A sentence for each file that was left unopened. */
  readonly complaints: readonly string[];
  /** Shared work that waits for the user's word, because it has files to fetch. */
  readonly remote?: PartialSnapshot;
  /** The address of a file that was pasted. It waits for the user's word too. */
  readonly address?: string;
  readonly question?: Question;
  readonly shelf?: Shelf;
  /** Of the model that it opens, where that lay in a folder. */
  readonly path?: string;
}

export function refusal(complaint: string): Opening {
  return { actions: [], complaints: [complaint] };
}

interface Found extends Recognition {
  readonly file: HeldFile;
}

function holdAll(files: readonly File[], core: Advisor): Promise<(Found | string)[]> {
  async function hold(file: File): Promise<Found | string> {
    const held = await holdFile(file, files).catch(() => null);
    return held
      ? { file: held, ...(await core.recognise(held)) }
      : `${file.name} could not be read. If it is a folder, open the files in it.`;
  }
  return Promise.all(files.map(hold));
}

async function modelFile({ file, isText }: Found): Promise<ModelFile> {
  const { name, content } = file;
  const isEditable = isText && content.size <= LARGEST_COPIED_DROP;
  return isEditable ? { name, text: await content.text() } : { name, text: "", binary: file };
}

function complaintAbout({ file, kind, description, advice }: Found): string {
  const reason = {
    model: "the page takes one model at a time",
    tensors: "no model came with it",
    other: advice ? `it is ${description}; ${advice}` : `it is ${description}`,
  }[kind];
  return `${file.name} was not opened: ${reason}.`;
}

export async function readObserved(
  files: readonly File[],
  open: Work,
  core: Advisor,
): Promise<Opening> {
  const results = await holdAll(files, core);
  const complaints = results.flatMap((result) => {
    if (typeof result === "string") {
      return [result];
    }
    const { file, kind, description } = result;
    return kind === "tensors" ? [] : [`${file.name} holds no outputs: it is ${description}.`];
  });
  const held = results.flatMap((result) => (typeof result === "string" ? [] : [result.file]));
  return { actions: complaints.length === 0 ? await observe(held, open, core) : [], complaints };
}

/** Takes a model and its external data as the reference of the work that is open. */
export async function readReference(files: readonly File[], core: Advisor): Promise<Opening> {
  const results = await holdAll(files, core);
  const unread = results.filter((result) => typeof result === "string");
  const found = results.filter((result) => typeof result !== "string");
  const model = found.find(({ kind }) => kind === "model");
  if (!model) {
    const others = found.map(
      ({ file, description }) => `${file.name} is no model: it is ${description}.`,
    );
    return { actions: [], complaints: [...unread, ...others] };
  }
  const wanted = await core.externalFiles(model.file);
  const rest = found.filter((entry) => entry !== model).map(({ file }) => file);
  const data = rest.filter(({ name }) => wanted.includes(name));
  const attachments: Attachment[] = [
    { ...model.file, role: "reference" },
    ...data.map((file) => ({ ...file, role: "reference-data" as const })),
  ];
  const strays = rest
    .filter((file) => !data.includes(file))
    .map(({ name }) => `${name} was not opened: it is no external data of ${model.file.name}.`);
  return { actions: [{ type: "attach", files: attachments }], complaints: [...unread, ...strays] };
}

/** Takes a model, tensors and external data, together or for the model that is `open`. */
export async function readFiles(
  files: readonly File[],
  open: Work,
  core: Advisor,
): Promise<Opening> {
  const results = await holdAll(files, core);
  const unread = results.filter((result) => typeof result === "string");
  const found = results.filter((result) => typeof result !== "string");

  // Raw weights can look like anything, so a name that the model asks for counts first.
  const wantedBy = async (model?: HeldFile): Promise<readonly string[]> =>
    model ? core.externalFiles(model) : [];
  const wantedBefore = await wantedBy(open.binary);
  const candidates = found.filter(({ file }) => !wantedBefore.includes(file.name));
  // Lone text is opened whatever it holds, so that the core can say what is wrong with it.
  const lone = files.length === 1 ? candidates.filter(({ isText }) => isText) : [];
  const model =
    candidates.find(({ kind }) => kind === "model") ?? lone.find(({ kind }) => kind === "other");
  const wanted = model ? await wantedBy(model.isText ? undefined : model.file) : wantedBefore;

  const rest = found.filter((entry) => entry !== model);
  const data = rest.filter(({ file }) => wanted.includes(file.name));
  const others = rest.filter((entry) => !data.includes(entry));
  // Inputs that came with something unreadable were meant for that, and not for the open model.
  const hasOwner = model || (unread.length === 0 && others.every(({ kind }) => kind === "tensors"));
  const tensors = hasOwner ? others.filter(({ kind }) => kind === "tensors") : [];

  const source = model && (await modelFile(model));
  const owner = source ? newWork(0, source, "file") : open;
  const external = data.map(({ file }) => ({ ...file, role: "data" as const }));
  const whole = { ...owner, drops: [...owner.drops, external] };
  const held = tensors.map(({ file }) => file);
  const { actions = [], question } = held.length > 0 ? await readTensors(held, whole, core) : {};
  return {
    actions: [
      ...(source ? [{ type: "open", file: source, origin: "file" } as const] : []),
      ...(external.length > 0 ? [{ type: "attach", files: external } as const] : []),
      ...actions,
    ],
    question,
    complaints: [
      ...unread,
      ...others.filter((file) => !tensors.includes(file)).map(complaintAbout),
    ],
  };
}
