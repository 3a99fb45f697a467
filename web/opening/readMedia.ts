// Text, pictures and sound become the inputs of the model that is open, or that comes with them.
import type { Diagnostic } from "../../wasm/api/types.ts";
import { configName, kindOf, type MediaFile } from "../../workspace/media/files.ts";
import { areVariants } from "../../workspace/media/folders.ts";
import { blobOf } from "../../workspace/sharing/streams.ts";
import { heldFile } from "../state/files.ts";
import { update } from "../state/update.ts";
import { type Action, initialWorkbench, type Media, type Work } from "../state/workbench.ts";
import { subjectOf } from "../workers/subject.ts";
import type { Advisor } from "./advisor.ts";
import type { Opening } from "./readFiles.ts";
import { sortFolder } from "./sortFolder.ts";

type Source = Media["files"][number];

/** `sample` is the file to speak of where the fault lies in none. */
function sentenceOf({ file: faulty, message, fix }: Diagnostic, sample?: Source): string {
  const file = faulty ?? sample?.name;
  const said = [message, fix].filter(Boolean).join("; ");
  return file ? `${file} was not used: ${said}.` : `The inputs were not made: ${said}.`;
}

function asMediaFile({ name, content }: Source): MediaFile {
  return { path: name, bytes: content };
}

/** A copy, because a `File` can no longer be read once it has changed on the disk. */
async function copied(sources: readonly Source[], earlier: readonly Source[]): Promise<Source[]> {
  const copies: Source[] = [];
  for (const source of sources) {
    copies.push(
      earlier.includes(source)
        ? source
        : { ...source, content: new Blob([await source.content.arrayBuffer()]) },
    );
  }
  return copies;
}

function hasOwnTensors({ drops, media }: Work): boolean {
  return drops.flat().some(({ id, role }) => role === "tensors" && !media?.made?.ids.includes(id));
}

/** Nothing changes if the inputs cannot be made. */
async function make(
  work: Work,
  wanted: Media,
  found: readonly Source[],
  core: Advisor,
): Promise<Opening> {
  const { text, picture, sampleRate } = wanted;
  const made = await core.makeInputs(subjectOf(work), {
    files: wanted.files.map(asMediaFile),
    // Names may repeat in a folder, so each goes under its id.
    found: found.map((source) => ({ path: `${source.id}/${source.name}`, bytes: source.content })),
    text: text?.trim() ? [text] : [],
    sampleText: !hasOwnTensors(work) || wanted.files.some(({ kind }) => kind !== "config"),
    picture,
    sampleRate,
  });
  if (made?.ok === false) {
    const added = wanted.files.find(
      (file) => file.kind !== "config" && !work.media?.files.includes(file),
    );
    return { actions: [], complaints: made.diagnostics.map((fault) => sentenceOf(fault, added)) };
  }
  const used = found.filter(({ id, name }) => made?.used.includes(`${id}/${name}`));
  const sources = await copied([...wanted.files, ...used], work.media?.files ?? []);
  const files = (made?.inputs ?? []).map(({ path, bytes }) => ({
    ...heldFile(path, blobOf(bytes)),
    role: "tensors" as const,
  }));
  const media: Media = { files: sources, text, picture, sampleRate };
  if (!made) {
    return { actions: [{ type: "setMedia", media, files }], complaints: [] };
  }
  const { ok: _, inputs: __, used: ___, ...facts } = made;
  const whole = { ...media, made: { ...facts, ids: files.map(({ id }) => id) } };
  return { actions: [{ type: "setMedia", media: whole, files }], complaints: [] };
}

export function changeMedia(work: Work, change: Partial<Media>, core: Advisor): Promise<Opening> {
  const media = { files: [], ...work.media, ...change };
  // Typed text takes the place of files of lines.
  const files = media.files.filter(({ kind }) => kind !== "text" || change.text === undefined);
  return make(work, { ...media, files }, [], core);
}

/** Samples replace earlier ones of their kind, and a config the one of its name. */
function withSources(media: Media | undefined, added: readonly Source[]): Media {
  const isReplaced = (old: Source) =>
    added.some(({ kind, name }) => kind === old.kind && configName(name) === configName(old.name));
  const kept = media?.files.filter((old) => !isReplaced(old)) ?? [];
  const text = added.some(({ kind }) => kind === "text") ? undefined : media?.text;
  return { ...media, text, files: [...kept, ...added] };
}

/** A model or a formula may be saved as .txt too. */
async function sortOut(files: readonly File[], open: Work, core: Advisor) {
  const names = [...files, ...(open.media?.files ?? [])].map(({ name }) => configName(name));
  const expectsLines = names.includes("tokenizer.json");
  const sources: Source[] = [];
  const others: File[] = [];
  for (const file of files) {
    const held = heldFile(file.name, file);
    const kind = await kindOf({ path: file.name, bytes: file }).catch(() => undefined);
    const seen = kind === "text" ? await core.recognise(held) : null;
    const isModel =
      seen &&
      (expectsLines
        ? seen.kind === "model" && !seen.isFormula
        : seen.kind !== "other" || (!open.binary && files.length === 1));
    if (kind && !isModel) {
      sources.push({ ...held, kind });
    } else {
      others.push(file);
    }
  }
  return { sources, others };
}

function ignoring(sources: readonly Source[], reason: string): Opening {
  return {
    actions: [],
    complaints: sources.slice(0, 1).map(({ name }) => `${name} was not used: ${reason}.`),
  };
}

/** Where the samples cannot be used, the configs are still worth keeping for the next try. */
async function addSources(
  work: Work,
  sources: readonly Source[],
  found: readonly Source[],
  core: Advisor,
): Promise<Opening> {
  const made = await make(work, withSources(work.media, sources), found, core);
  const configs = sources.filter(({ kind }) => kind === "config");
  if (made.actions.length > 0 || configs.length === 0) {
    return made;
  }
  return {
    ...made,
    actions: (await make(work, withSources(work.media, configs), [], core)).actions,
  };
}

/** Another precision of a model runs on the very same inputs. */
function handedOn({ drops, media }: Work): Action[] {
  const groups = drops
    .map((files) => files.filter(({ role }) => role === "tensors"))
    .filter(({ length }) => length > 0);
  const attaching = groups.map((files) => ({ type: "attach", files }) as const);
  return media ? [{ type: "setMedia", media, files: [] }, ...attaching] : attaching;
}

/** `readRest` takes the files that are no text, picture, sound or config. */
export async function readMedia(
  files: readonly File[],
  open: Work,
  core: Advisor,
  readRest: (files: readonly File[]) => Promise<Opening>,
  chosen?: string,
): Promise<Opening> {
  const { shelf, ...picked } = await sortFolder(files, core, chosen);
  const { sources, others } = await sortOut(picked.files, open, core);
  const isVariant = chosen !== undefined && areVariants(chosen, open.name);
  const hasSamples = sources.some(({ kind }) => kind !== "config");
  const rest = await readRest(isVariant || hasSamples ? others : [...others, ...picked.tensors]);
  const opening = { ...rest, shelf, complaints: [...picked.complaints, ...rest.complaints] };
  if (isVariant) {
    return { ...opening, actions: [...rest.actions, ...handedOn(open)] };
  }
  const { work } = rest.actions.reduce(update, {
    ...initialWorkbench(open),
    work: open,
    nextId: open.id + 1,
  });
  const found = hasOwnTensors(work) ? [] : (await sortOut(picked.found, work, core)).sources;
  if (sources.length + found.length === 0 && (!work.media || work.media.made)) {
    return opening;
  }
  const isNew = rest.actions.some(({ type }) => type === "open" || type === "load");
  // Inputs that came with something unreadable were meant for that, and not for the open model.
  const isOrphaned = !isNew && rest.complaints.length > 0;
  const added = isOrphaned
    ? ignoring(sources, "no model came with it")
    : await addSources(work, sources, found, core);
  const isIdle = (action: Action) =>
    action.type === "setMedia" &&
    action.media.made?.takesText === false &&
    action.files.length === 0;
  const tokenizers = sources.filter(({ name }) => configName(name) === "tokenizer.json");
  const { actions, complaints } =
    !isNew && tokenizers.length > 0 && added.actions.some(isIdle)
      ? ignoring(tokenizers, `${work.name} takes no token ids`)
      : added;
  return {
    ...opening,
    actions: [...rest.actions, ...actions],
    complaints: [...opening.complaints, ...complaints],
  };
}
