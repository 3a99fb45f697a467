// Between the page's state, which may change with any release, and a snapshot, which may not.
import type { Lesson } from "../../workspace/lessons/schema.ts";
import type { Snapshot } from "../../workspace/sharing/snapshot.ts";
import type { Column } from "./columns.ts";
import { heldFile } from "./files.ts";
import { NO_PROGRESS, type Study } from "./study.ts";
import type { Attachment, Loaded, Tab, View } from "./workbench.ts";

type Files = NonNullable<Snapshot["files"]>;

function usualTab(name: string, lesson: unknown): Tab {
  return lesson || name.endsWith(".ulp") ? "source" : "graph";
}

/** What is as usual is left out, which keeps a link short. */
function unless<Value>(usual: Value, value: Value | null | undefined): Value | undefined {
  return value === usual ? undefined : (value ?? undefined);
}

function filesOfWork({ drops, observed }: Loaded["work"]): Files {
  const attached = drops.flatMap((files, group) =>
    files.map(({ name, role, input, content }) => ({
      name,
      role,
      input,
      content,
      group: unless(0, group),
    })),
  );
  const outputs = observed.map(({ name, content }) => ({
    name,
    content,
    role: "observed" as const,
  }));
  return [...attached, ...outputs];
}

function progressOf({ prediction, isRevealed, step, isWriting }: Study): Snapshot["progress"] {
  const isBegun = isRevealed || step > 0 || isWriting;
  return isBegun ? { prediction, isRevealed, step, isWriting } : undefined;
}

/** `defaultColumns` are those that the work has while it has chosen none. */
export function snapshotOf(
  { work, selection = {}, view = {} }: Loaded,
  defaultColumns: readonly Column[] = [],
): Snapshot {
  const { name, binary, study } = work;
  return {
    model: binary
      ? { name, isBinary: true, content: binary.content }
      : { name, content: new Blob([work.text]) },
    files: filesOfWork(work),
    dimensions: work.dimensions,
    parameters: work.parameters,
    generate: [...(work.recipe ? [work.recipe] : []), ...(work.inputRecipes ?? [])],
    seed: work.seed,
    scale: work.scale ?? undefined,
    columns: work.columns ?? defaultColumns,
    limit: work.limit ?? undefined,
    measures: work.measures,
    lesson: study && (study.name ?? study.lesson),
    progress: study && progressOf(study),
    selection: {
      column: selection.column ?? undefined,
      node: selection.node ?? undefined,
      output: unless(0, selection.output),
      element: view.isInspecting ? (selection.element ?? 0) : unless(0, selection.element),
    },
    view: {
      notation: unless("decimals", view.notation),
      tab: unless(usualTab(name, study), view.tab),
      // A notation says as much as "values".
      detail: unless(unless("decimals", view.notation) && "values", view.detail),
      putAway: view.putAway?.length ? view.putAway : undefined,
    },
  };
}

function dropsOf(files: Files): Attachment[][] {
  const groups = [...new Set(files.map(({ group = 0 }) => group))].toSorted((a, b) => a - b);
  const drops = groups.map((number) =>
    files.flatMap(({ name, role, input, content, group = 0 }) =>
      role !== "observed" && group === number ? [{ ...heldFile(name, content), role, input }] : [],
    ),
  );
  return drops.filter(({ length }) => length > 0);
}

/** A link that names no detail was made while all were in view, so its settings say which it is for. */
function detailOf({ view = {} }: Snapshot): View["detail"] {
  if (view.errorsTab === "table") {
    return "nodes";
  }
  return view.detail ?? (view.notation ? "values" : null);
}

function viewOf(snapshot: Snapshot): Partial<View> {
  const { model, lesson, selection, view = {} } = snapshot;
  const { notation = "decimals", putAway } = view;
  const opened = {
    detail: detailOf(snapshot),
    isInspecting: selection?.element === undefined ? null : true,
  };
  const tab = view.tab ?? usualTab(model.name, lesson);
  // A lesson has its own say in what is put away.
  return { notation, tab, ...opened, ...(lesson && !putAway ? {} : { putAway: putAway ?? [] }) };
}

/** `lesson` is the snapshot's own, or the built-in one that it names. */
export async function loadedFrom(snapshot: Snapshot, lesson: Lesson | undefined): Promise<Loaded> {
  const { model, files = [], generate = [], selection = {} } = snapshot;
  const source = model.isBinary
    ? { text: "", binary: heldFile(model.name, model.content) }
    : { text: await model.content.text() };
  // The page has one recipe for all inputs, and it goes to the core first.
  const recipe = generate[0]?.includes("=") ? null : (generate[0] ?? null);
  const progress = snapshot.progress ?? NO_PROGRESS;
  const study = lesson && {
    ...progress,
    step: Math.min(progress.step, lesson.fixes.length),
    name: typeof snapshot.lesson === "string" ? snapshot.lesson : null,
    lesson,
  };
  const work: Loaded["work"] = {
    ...source,
    name: model.name,
    origin: "link",
    edited: false,
    drops: dropsOf(files),
    observed: files
      .filter(({ role }) => role === "observed")
      .map(({ name, content }) => heldFile(name, content)),
    dimensions: snapshot.dimensions ?? {},
    parameters: snapshot.parameters,
    recipe,
    inputRecipes: generate.slice(recipe === null ? 0 : 1),
    seed: snapshot.seed ?? 0,
    scale: snapshot.scale ?? null,
    limit: snapshot.limit ?? null,
    measures: snapshot.measures,
    columns: snapshot.columns,
    study,
  };
  return { work, selection, view: viewOf(snapshot) };
}
