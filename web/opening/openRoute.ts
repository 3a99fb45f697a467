// Opening what someone has shared. A refusal comes before any action, so the open work is safe.
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import { planText } from "../../wasm/api/plans.ts";
import { readLesson } from "../../workspace/lessons/files.ts";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import type { Route } from "../../workspace/sharing/addresses.ts";
import { readLink } from "../../workspace/sharing/links.ts";
import { type Medium, newer } from "../../workspace/sharing/refusal.ts";
import { checkDownloadSize, fetchRemotes, remotesOf } from "../../workspace/sharing/remote.ts";
import type { PartialSnapshot } from "../../workspace/sharing/snapshot.ts";
import { readWorkspace } from "../../workspace/sharing/workspaces.ts";
import type { Column } from "../state/columns.ts";
import { exampleText } from "../state/examples.ts";
import { loadedFrom } from "../state/snapshots.ts";
import type { Action } from "../state/workbench.ts";
import type { Advisor } from "./advisor.ts";
import { type Opening, refusal } from "./readFiles.ts";
import { servedSnapshot } from "./served.ts";

async function builtInLesson(name: string): Promise<Lesson | undefined> {
  return (await import("../state/lessonCatalogue.ts")).lessonNamed(name);
}

async function lessonOf({ lesson }: PartialSnapshot): Promise<Lesson | undefined> {
  return typeof lesson === "string" ? builtInLesson(lesson) : lesson;
}

function columnsOf(lesson: Lesson | undefined): readonly Column[] {
  return lesson ? [lesson, ...lesson.fixes].flatMap(({ columns = [] }) => columns) : [];
}

/** What the core says of the first plan that it cannot read. */
async function planFault(columns: readonly Column[], core: Advisor): Promise<string | undefined> {
  for (const text of new Set(columns.map(planText))) {
    const parsed = await core.parsePlan(text);
    if (!parsed.ok) {
      return parsed.diagnostics[0]?.message;
    }
  }
  return undefined;
}

/** It fetches whatever lies at an address. */
export async function loadAction(
  snapshot: PartialSnapshot,
  core: Advisor,
  signal?: AbortSignal,
): Promise<Action> {
  const whole = await core.upgradeSnapshot(await fetchRemotes(snapshot, signal));
  return { type: "load", ...(await loadedFrom(whole, await lessonOf(whole))) };
}

async function openSnapshot(
  snapshot: PartialSnapshot,
  medium: Medium,
  core: Advisor,
): Promise<Opening> {
  const lesson = await lessonOf(snapshot);
  if (snapshot.lesson !== undefined && !lesson) {
    throw newer(medium, "a lesson that is not here");
  }
  const fault = await planFault([...snapshot.columns, ...columnsOf(lesson)], core);
  if (fault) {
    throw newer(medium, `a plan that is not known here (${fault})`);
  }
  checkDownloadSize(snapshot);
  return remotesOf(snapshot).length > 0
    ? { actions: [], complaints: [], remote: snapshot }
    : { actions: [await loadAction(snapshot, core)], complaints: [] };
}

async function openServed(core: Advisor): Promise<Opening> {
  try {
    return await openSnapshot(await servedSnapshot(), "workspace file", core);
  } catch (error) {
    if (error instanceof ArgumentError) {
      return refusal(`This work cannot be shown: ${error.message}.`);
    }
    throw error;
  }
}

export async function openRoute(route: Route, core: Advisor): Promise<Opening> {
  if (route.to === "packed") {
    return openSnapshot(await readLink(route.text, exampleText), "link", core);
  }
  if (route.to === "served") {
    return openServed(core);
  }
  if (route.to === "index") {
    return { actions: [{ type: "showIndex", isShown: true }], complaints: [] };
  }
  const { name } = route;
  const lesson = await builtInLesson(name);
  return lesson
    ? { actions: [{ type: "openLesson", name, lesson }], complaints: [] }
    : refusal(`No lesson is called "${name}". The link may be cut off, or from a newer version.`);
}

export async function openWorkspace(file: Blob, core: Advisor): Promise<Opening> {
  return openSnapshot(await readWorkspace(file, exampleText), "workspace file", core);
}

export async function openLessonFile(name: string, text: string, core: Advisor): Promise<Opening> {
  const reading = readLesson(text);
  if (!reading?.ok) {
    return refusal(`${name} ${reading?.message ?? "is not a lesson."}`);
  }
  const lesson = await core.upgradeLessonFile(reading.lesson);
  const fault = await planFault(columnsOf(lesson), core);
  return fault
    ? refusal(`${name} is a lesson with a fault: ${fault}.`)
    : { actions: [{ type: "openLesson", name: null, lesson }], complaints: [] };
}
