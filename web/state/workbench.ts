// All that the user has chosen, as plain data. Results are derived from it and never stored in it.
import type { Diagnostic, NodeName, TaskMeasures } from "../../wasm/api/types.ts";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import type { Medium } from "../../workspace/media/files.ts";
import type { PictureChoices } from "../../workspace/media/picture-choices.ts";
import type { Snapshot } from "../../workspace/sharing/snapshot.ts";
import type { TaskLimits } from "../../workspace/wording/measures.ts";
import type { Column, Parameters } from "./columns.ts";
import { atStep, NO_PROGRESS, type Study } from "./study.ts";

export interface HeldFile {
  /** It stands for the content, which is costly to compare. */
  readonly id: number;
  readonly name: string;
  /** A blob goes to a worker without being copied. */
  readonly content: Blob;
  /** Of a large file, which is neither copied nor stored: how it was when it was opened. */
  readonly onDisk?: { readonly size: number; readonly lastModified: number };
  /** Whether that file can no longer be read. The content is then empty. */
  readonly isAbsent?: boolean;
}

export interface Attachment extends HeldFile {
  /** Inputs and weights by name, an ONNX model's external data, or the same of a reference model. */
  readonly role: "tensors" | "data" | "reference" | "reference-data";
  /** The input that the file is for, where that was said. */
  readonly input?: string;
}

export interface ModelFile {
  readonly name: string;
  /** It is empty for a binary model. */
  readonly text: string;
  readonly binary?: HeldFile;
}

/** The text, pictures or sound that inputs are made from. Only the tensors made are run or shared. */
export interface Media {
  readonly files: readonly (HeldFile & { readonly kind: Medium | "config" })[];
  readonly text?: string;
  readonly picture?: PictureChoices;
  readonly sampleRate?: number;
  /** Absent while the model is invalid. */
  readonly made?: {
    /** Of the files of tensors among the work's drops. */
    readonly ids: readonly number[];
    readonly diagnostics: readonly Diagnostic[];
    readonly takesText: boolean;
    readonly sampleText: string | null;
    readonly picture: Required<PictureChoices> | null;
    readonly sampleRate: number | null;
  };
}

/** Multiplies one input by a power of two. */
export interface Scale {
  readonly input: NodeName;
  readonly exponent: number;
}

/** A model, with what it is to run on and in which precisions. */
export interface Work extends ModelFile {
  /** Stays the same through edits. */
  readonly id: number;
  /** "formula" is one that was begun on the page. */
  readonly origin: "example" | "extract" | "file" | "formula" | "lesson" | "link" | "paste";
  /** Whether the user has changed anything in it since it was opened. */
  readonly edited: boolean;
  /** Each item holds the files that were dropped together, oldest first. */
  readonly drops: readonly (readonly Attachment[])[];
  readonly media?: Media;
  readonly dimensions: Readonly<Record<string, number>>;
  /** Without it, as in a link, a dimension that nothing settles is 1. */
  readonly choosesSizes?: boolean;
  /** How inputs are made up, such as "uniform:255". Without one, they suit the model. */
  readonly recipe: string | null;
  /** Those for single inputs, such as "mask=ones". */
  readonly inputRecipes?: readonly string[];
  readonly seed: number;
  readonly scale: Scale | null;
  /** Null gives each column the limit that suits its narrowest format. */
  readonly limit: number | null;
  /** What the outputs are, and limits on the measures that suit them. */
  readonly measures?: TaskMeasures;
  /** Outputs from another device. */
  readonly observed: readonly HeldFile[];
  /** Those after the reference. Null stands for the ones that suit the model. */
  readonly columns: readonly Column[] | null;
  /** Those of a formula that have been moved from their defaults. */
  readonly parameters?: Parameters;
  readonly study?: Study;
  /** The name of the work whose columns and limits it took over, until the user has answered. */
  readonly inheritsFrom?: string;
  /** That work's limits on other measures. Each holds only once an output is seen to suit it. */
  readonly offeredLimits?: TaskLimits;
  // These tell it from other works of its name. No link holds them.
  readonly title?: string;
  readonly opened?: Opened;
}

export interface Opened {
  /** In milliseconds since 1970. */
  readonly at: number;
  /** Of the model, within a folder that was dropped. */
  readonly path?: string;
}

/** What every panel looks at. */
export interface Selection {
  /** The reference is column 0. Null stands for the column that fares worst. */
  readonly column: number | null;
  /** Its tensor takes the place of the output. */
  readonly node: NodeName | null;
  readonly output: number;
  /** A row-major index. */
  readonly element: number;
}

export type Notation = "decimals" | "words" | "ulps" | "heat";
export type Tab = "graph" | "source" | "inputs" | "problems";
export type Detail = NonNullable<NonNullable<Snapshot["view"]>["detail"]>;
export type SourceForm = "original" | "artifact" | "stablehlo" | "tokens";
export type Panel = "model" | Lesson["panels"][number];

export interface View {
  readonly notation: Notation;
  readonly tab: Tab;
  readonly sourceForm: SourceForm;
  /** Without it, the one that suits the work. */
  readonly detail?: Detail | null;
  /** Without it, the inspector is open only in a lesson. */
  readonly isInspecting?: boolean | null;
  /** Whether scopes are folded, unless `folds` says otherwise. Null folds those of a large graph. */
  readonly foldsAll: boolean | null;
  readonly folds: Readonly<Record<string, boolean>>;
  readonly putAway: readonly Panel[];
  /** Where the user has put dividers, by their labels, in percent. */
  readonly dividers?: Readonly<Record<string, number>>;
  readonly theme: "system" | "light" | "dark";
}

export interface Workbench {
  readonly work: Work;
  /** What was open before, latest first. Opening a file therefore never loses anything. */
  readonly recent: readonly Work[];
  /** The id of the next work to be opened. */
  readonly nextId: number;
  readonly selection: Selection;
  readonly view: View;
  /** Whether the index of lessons stands in front of the work. */
  readonly showsIndex?: boolean;
}

/** A whole work, and how it was being looked at. What is left out is as for a new file. */
export interface Loaded {
  readonly work: Omit<Work, "id">;
  readonly selection?: Partial<Selection>;
  readonly view?: Partial<View>;
}

export type Action =
  | { readonly type: "open"; readonly file: ModelFile; readonly origin: Work["origin"] }
  | ({ readonly type: "load" } & Loaded)
  /** All that one drop brings. What comes with a new work is no edit of it. */
  | { readonly type: "together"; readonly actions: readonly Action[]; readonly opened?: Opened }
  | { readonly type: "openLesson"; readonly name: string | null; readonly lesson: Lesson }
  /** Returns to where the learner left a built-in lesson, if they have begun it. */
  | { readonly type: "resumeLesson"; readonly name: string; readonly lesson: Lesson }
  | { readonly type: "acceptFix" }
  | { readonly type: "rename"; readonly id: number; readonly title: string }
  | { readonly type: "settleInherited"; readonly isKept: boolean }
  /** Some of the offered limits. It is no edit. */
  | { readonly type: "adoptLimits"; readonly limits: TaskLimits }
  | { readonly type: "showIndex"; readonly isShown: boolean }
  | { readonly type: "reveal"; readonly prediction: Study["prediction"] }
  /** Puts a step of the lesson on the workbench. With `study`, of that lesson. */
  | { readonly type: "goToStep"; readonly step: number; readonly study?: Study }
  | { readonly type: "setParameters"; readonly parameters: Parameters }
  | { readonly type: "reopen"; readonly id: number }
  /** The open work stays if there is no other to take its place. */
  | { readonly type: "delete"; readonly ids: readonly number[] }
  | { readonly type: "edit"; readonly text: string }
  | { readonly type: "attach"; readonly files: readonly Attachment[] }
  /** The files that were made from it take the place of those made before. */
  | { readonly type: "setMedia"; readonly media: Media; readonly files: readonly Attachment[] }
  | { readonly type: "detach"; readonly ids: readonly number[] }
  /** By the ids of those that go. It is no edit. */
  | { readonly type: "replaceFiles"; readonly files: ReadonlyMap<number, HeldFile> }
  | { readonly type: "observe"; readonly files: readonly HeldFile[] }
  | { readonly type: "setDimension"; readonly name: string; readonly size: number | null }
  | { readonly type: "setRecipe"; readonly recipe: string | null }
  | { readonly type: "setScale"; readonly scale: Scale | null }
  | { readonly type: "setLimit"; readonly limit: number | null }
  | { readonly type: "setMeasures"; readonly measures: TaskMeasures }
  | { readonly type: "reseed" }
  | {
      readonly type: "setColumns";
      readonly columns: readonly Column[] | null;
      readonly selected: number | null;
    }
  | { readonly type: "select"; readonly selection: Partial<Selection> }
  | { readonly type: "view"; readonly view: Partial<View> };

export const NO_SELECTION: Selection = { column: null, node: null, output: 0, element: 0 };
export const FRESH_VIEW = {
  sourceForm: "original",
  detail: null,
  isInspecting: null,
  foldsAll: null,
  folds: {},
} as const;

export function newWork(
  id: number,
  { name, text, binary }: ModelFile,
  origin: Work["origin"],
): Work {
  const source = binary ? { name, text, binary } : { name, text };
  const inputs = { drops: [], dimensions: {}, recipe: null, scale: null, observed: [] };
  const settings = { choosesSizes: true, seed: 0, limit: null, columns: null };
  return { ...source, ...inputs, ...settings, id, origin, edited: false };
}

export function initialWorkbench(example: ModelFile): Workbench {
  return {
    work: newWork(0, example, "example"),
    recent: [],
    nextId: 1,
    selection: NO_SELECTION,
    view: {
      ...FRESH_VIEW,
      notation: "decimals",
      tab: "graph",
      putAway: [],
      theme: "system",
    },
  };
}

/** Exporters call every file model.onnx, so its folder says more. */
export function workTitle({ title, opened, name }: Work): string {
  return title ?? opened?.path ?? name;
}

/** The model that is the reference comes first, and then its external data. */
export function referenceFiles({ drops }: Pick<Work, "drops">): Attachment[] {
  return drops.flat().filter(isOfReference);
}

export function isOfReference({ role }: Attachment): boolean {
  return role === "reference" || role === "reference-data";
}

/** Whether it is known to be a formula before the core has read it. */
export function isWritten({ study, origin, name }: Work): boolean {
  return study !== undefined || origin === "formula" || /\.ulp$/i.test(name);
}

/** A lesson as a learner first meets it. */
export function lessonStart(name: string | null, lesson: Lesson): Loaded {
  const blank = newWork(0, { name: lesson.title, text: "" }, "lesson");
  const work = atStep(blank, { ...NO_PROGRESS, name, lesson }, 0);
  return { work: { ...work, limit: lesson.limit ?? null }, view: { notation: "decimals" } };
}
