// Sorts out the files that ulpscope itself writes, and leaves models and tensors to `readFiles`,
// and folders, text, pictures and sound to `readMedia`.

import { kindOf } from "../../workspace/media/files.ts";
import { type Route, routeInText } from "../../workspace/sharing/addresses.ts";
import { LARGEST_DOCUMENT } from "../../workspace/sharing/limits.ts";
import { isWorkspace } from "../../workspace/sharing/mark.ts";
import { type Column, columnKey, withoutRepeats } from "../state/columns.ts";
import { heldFile } from "../state/files.ts";
import type { Work } from "../state/workbench.ts";
import type { Advisor } from "./advisor.ts";
import { type Opening, readFiles } from "./readFiles.ts";

type Sorted = { readonly file: File } & (
  | { readonly kind: "other" | "workspace" }
  | { readonly kind: "link"; readonly route: Route }
  | { readonly kind: "lesson" | "plan"; readonly text: string }
);

async function sort(file: File, core: Advisor): Promise<Sorted> {
  if (await isWorkspace(file)) {
    return { file, kind: "workspace" };
  }
  const text = file.size <= LARGEST_DOCUMENT ? await file.text() : "";
  const route = routeInText(text);
  if (route) {
    return { file, kind: "link", route };
  }
  if (!/^\s*\{/.test(text)) {
    return { file, kind: "other" };
  }
  if (/"format"\s*:\s*"ulpscope\.lesson\./.test(text)) {
    return { file, kind: "lesson", text };
  }
  const { isPlan } = await core.recognise(heldFile(file.name, await file.arrayBuffer()));
  return isPlan ? { file, kind: "plan", text } : { file, kind: "other" };
}

/** Null for a file that is only a part of some work. */
async function readWhole(sorted: Sorted, core: Advisor): Promise<Opening | null> {
  const shared = () => import("./openRoute.ts");
  switch (sorted.kind) {
    case "workspace":
      return (await shared()).openWorkspace(sorted.file, core);
    case "link":
      return (await shared()).openRoute(sorted.route, core);
    case "lesson":
      return (await shared()).openLessonFile(sorted.file.name, sorted.text, core);
    default:
      return null;
  }
}

/** A plan becomes a further column, or the only one of a model that comes with it. */
async function withPlans(
  opening: Opening,
  files: readonly Sorted[],
  columns: readonly Column[],
  core: Advisor,
): Promise<Opening> {
  const complaints = [...opening.complaints];
  const added: Column[] = [];
  for (const sorted of files) {
    const parsed = sorted.kind === "plan" ? await core.parsePlan(sorted.text) : null;
    if (parsed?.ok) {
      added.push(parsed.parts);
    } else if (parsed) {
      complaints.push(`${sorted.file.name} was not opened: ${parsed.diagnostics[0]?.message}.`);
    }
  }
  if (added.length === 0) {
    return { ...opening, complaints };
  }
  const hasNewModel = opening.actions.some(({ type }) => type === "open");
  const all = withoutRepeats([...(hasNewModel ? [] : columns), ...added]);
  const selected =
    1 + all.map(columnKey).findLastIndex((key) => added.map(columnKey).includes(key));
  return {
    ...opening,
    actions: [...opening.actions, { type: "setColumns", columns: all, selected }],
    complaints,
  };
}

async function readPlain(
  files: readonly File[],
  open: Work,
  columns: readonly Column[],
  core: Advisor,
): Promise<Opening> {
  // `readFiles` says what is wrong with a file that cannot be read.
  const unread = (file: File): Sorted => ({ file, kind: "other" });
  const all = await Promise.all(files.map((file) => sort(file, core).catch(() => unread(file))));
  for (const sorted of all) {
    const opening = await readWhole(sorted, core);
    if (opening) {
      const left = files
        .filter((file) => file !== sorted.file)
        .map(
          ({ name }) => `${name} was not opened: ${sorted.file.name} is a whole work by itself.`,
        );
      return { ...opening, complaints: [...opening.complaints, ...left] };
    }
  }
  const others = all.filter(({ kind }) => kind === "other").map(({ file }) => file);
  return withPlans(await readFiles(others, open, core), all, columns, core);
}

/**
 * A file from a folder has its path as its name. `columns` are those of the work that is `open`, with
 * its defaults filled in. `chosen` is the path of the model to switch to, among these files.
 */
export async function readDropped(
  files: readonly File[],
  open: Work,
  columns: readonly Column[],
  core: Advisor,
  chosen?: string,
): Promise<Opening> {
  const readRest = (rest: readonly File[]) => readPlain(rest, open, columns, core);
  const kinds = await Promise.all(
    files.map(
      async (file) =>
        file.name.includes("/") || kindOf({ path: file.name, bytes: file }).catch(() => false),
    ),
  );
  const awaitsModel = open.media && !open.media.made;
  const opening = await (kinds.some(Boolean) || awaitsModel
    ? (await import("./readMedia.ts")).readMedia(files, open, core, readRest, chosen)
    : readRest(files));
  const model = opening.actions.find((action) => action.type === "open")?.file;
  const inFolder = model && files.find(({ name }) => name.endsWith(`/${model.name}`));
  return { ...opening, path: opening.shelf?.chosen ?? inFolder?.name };
}
