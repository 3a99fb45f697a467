// All that the user has chosen, as plain data. Results are derived from it and never stored in it.
import type { NodeName } from "../../wasm/api/types.ts";
import type { Lesson } from "../../wasm/lessons/schema.ts";
import { type Column, columnOf, type Parameters, withoutRepeats } from "./columns.ts";
import { atStep, followChange, followPanels, NO_PROGRESS, putAwayBy, type Study } from "./study.ts";

/** Goes up whenever a stored state of the last version would be misread. */
export const STATE_VERSION = 1;

export interface HeldFile {
  /** It stands for the content, which is costly to compare. */
  readonly id: number;
  readonly name: string;
  /** A blob goes to a worker without being copied. */
  readonly content: Blob;
}

export interface Attachment extends HeldFile {
  /** Inputs and weights by name, or an ONNX model's external data. */
  readonly role: "tensors" | "data";
  /** The input that the file is for, where that was said. */
  readonly input?: string;
}

export interface ModelFile {
  readonly name: string;
  /** It is empty for a binary model. */
  readonly text: string;
  readonly binary?: HeldFile;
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
  readonly origin: "example" | "file" | "formula" | "lesson" | "link";
  readonly edited: boolean;
  /** Each item holds the files that were dropped together, oldest first. */
  readonly drops: readonly (readonly Attachment[])[];
  readonly dimensions: Readonly<Record<string, number>>;
  /** How inputs are made up, such as "uniform:255". Without one, they suit the model. */
  readonly recipe: string | null;
  /** Those for single inputs, such as "mask=ones". */
  readonly inputRecipes?: readonly string[];
  readonly seed: number;
  readonly scale: Scale | null;
  /** Null gives each column the limit that suits its narrowest format. */
  readonly limit: number | null;
  /** Outputs from another device. */
  readonly observed: readonly HeldFile[];
  /** Those after the reference. Null stands for the ones that suit the model. */
  readonly columns: readonly Column[] | null;
  /** Those of a formula that have been moved from their defaults. */
  readonly parameters?: Parameters;
  readonly study?: Study;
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
export type SourceForm = "original" | "artifact" | "stablehlo" | "tokens";
export type Panel = "model" | Lesson["panels"][number];

export interface View {
  readonly notation: Notation;
  readonly tab: Tab;
  readonly sourceForm: SourceForm;
  readonly errorsTab: "picture" | "table";
  /** Whether scopes are folded, unless `folds` says otherwise. Null folds those of a large graph. */
  readonly foldsAll: boolean | null;
  readonly folds: Readonly<Record<string, boolean>>;
  readonly putAway: readonly Panel[];
  readonly theme: "system" | "light" | "dark";
}

export interface Workbench {
  readonly version: typeof STATE_VERSION;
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
  | { readonly type: "openLesson"; readonly name: string | null; readonly lesson: Lesson }
  | { readonly type: "showIndex"; readonly isShown: boolean }
  | { readonly type: "reveal"; readonly prediction: Study["prediction"] }
  /** Puts a step of the lesson on the workbench. With `study`, of that lesson. */
  | { readonly type: "goToStep"; readonly step: number; readonly study?: Study }
  | { readonly type: "setParameters"; readonly parameters: Parameters }
  | { readonly type: "reopen"; readonly id: number }
  | { readonly type: "edit"; readonly text: string }
  | { readonly type: "attach"; readonly files: readonly Attachment[] }
  | { readonly type: "detach"; readonly ids: readonly number[] }
  | { readonly type: "observe"; readonly files: readonly HeldFile[] }
  | { readonly type: "setDimension"; readonly name: string; readonly size: number | null }
  | { readonly type: "setRecipe"; readonly recipe: string | null }
  | { readonly type: "setScale"; readonly scale: Scale | null }
  | { readonly type: "setLimit"; readonly limit: number | null }
  | { readonly type: "reseed" }
  | {
      readonly type: "setColumns";
      readonly columns: readonly Column[] | null;
      readonly selected: number | null;
    }
  | { readonly type: "select"; readonly selection: Partial<Selection> }
  | { readonly type: "view"; readonly view: Partial<View> };

const NO_SELECTION: Selection = { column: null, node: null, output: 0, element: 0 };
const FRESH_VIEW = { sourceForm: "original", foldsAll: null, folds: {} } as const;

export function newWork(
  id: number,
  { name, text, binary }: ModelFile,
  origin: Work["origin"],
): Work {
  const source = binary ? { name, text, binary } : { name, text };
  const inputs = { drops: [], dimensions: {}, recipe: null, scale: null, observed: [] };
  return { ...source, ...inputs, id, origin, edited: false, seed: 0, limit: null, columns: null };
}

export function initialWorkbench(example: ModelFile): Workbench {
  return {
    version: STATE_VERSION,
    work: newWork(0, example, "example"),
    recent: [],
    nextId: 1,
    selection: NO_SELECTION,
    view: {
      ...FRESH_VIEW,
      notation: "decimals",
      tab: "graph",
      errorsTab: "picture",
      putAway: [],
      theme: "system",
    },
  };
}

function isCopy(older: Work, work: Work): boolean {
  const choicesOf = ({ id: _, text: __, ...choices }: Work) => JSON.stringify(choices);
  return older.text === work.text && choicesOf(older) === choicesOf(work);
}

/** A built-in lesson with no edits is one click away, and need not be listed or stored. */
export function isSpare({ study, edited }: Work): boolean {
  return Boolean(study?.name) && !edited;
}

/** Whether it is known to be a formula before the core has read it. */
export function isWritten({ study, origin, name }: Work): boolean {
  return study !== undefined || origin === "formula" || /\.ulp$/i.test(name);
}

function changeWork(state: Workbench, change: Partial<Work>): Workbench {
  return { ...state, work: followChange({ ...state.work, ...change }) };
}

function dropsWithout({ drops }: Work, isGone: (file: Attachment) => boolean): Work["drops"] {
  return drops.map((files) => files.filter((file) => !isGone(file))).filter(({ length }) => length);
}

function switchTo(state: Workbench, work: Work): Workbench {
  const recent = [state.work, ...state.recent].filter((older) => !isCopy(older, work));
  // What a lesson has put away comes back with the next work.
  const usual = state.work.study ? [] : state.view.putAway;
  const putAway = work.study ? putAwayBy(work.study.lesson) : usual;
  const formerTab = isWritten(state.work) ? "graph" : state.view.tab;
  return {
    ...state,
    work,
    recent,
    selection: NO_SELECTION,
    view: {
      ...state.view,
      ...FRESH_VIEW,
      putAway,
      tab: isWritten(work) ? "source" : formerTab,
    },
    showsIndex: false,
  };
}

function load(state: Workbench, { work, selection, view }: Loaded): Workbench {
  const opened = switchTo(state, { ...work, id: state.nextId });
  return {
    ...opened,
    nextId: state.nextId + 1,
    selection: { ...opened.selection, ...selection },
    view: { ...opened.view, ...view },
  };
}

/** A lesson as a learner first meets it. */
export function lessonStart(name: string | null, lesson: Lesson): Loaded {
  const blank = newWork(0, { name: lesson.title, text: "" }, "lesson");
  const work = atStep(blank, { ...NO_PROGRESS, name, lesson }, 0);
  return { work, view: { notation: "decimals" } };
}

function goToStep(state: Workbench, step: number, study = state.work.study): Workbench {
  if (!study) {
    return state;
  }
  const isSameStep = step === state.work.study?.step;
  const selection = isSameStep ? state.selection : NO_SELECTION;
  return { ...state, work: atStep(state.work, study, step), selection };
}

/** A user's file keeps the limit and the columns, less what they say about the nodes of another model. */
function open(state: Workbench, file: ModelFile, origin: Work["origin"]): Workbench {
  const plain = state.work.columns?.map(({ plan }) => columnOf(plan));
  const kept = { columns: plain ? withoutRepeats(plain) : null, limit: state.work.limit };
  const keeps = origin === "file" && !state.work.study;
  return load(state, { work: { ...newWork(0, file, origin), ...(keeps ? kept : {}) } });
}

function select(state: Workbench, change: Partial<Selection>): Workbench {
  const { node, output } = { ...state.selection, ...change };
  const isSameTensor = node === state.selection.node && output === state.selection.output;
  const element = isSameTensor ? state.selection.element : 0;
  return { ...state, selection: { ...state.selection, element, ...change } };
}

export function update(state: Workbench, action: Action): Workbench {
  switch (action.type) {
    case "open":
      return open(state, action.file, action.origin);
    case "load":
      return load(state, action);
    case "openLesson":
      return load(state, lessonStart(action.name, action.lesson));
    case "showIndex":
      return { ...state, showsIndex: action.isShown };
    case "reveal": {
      const { work } = state;
      const study = work.study && {
        ...work.study,
        prediction: action.prediction,
        isRevealed: true,
      };
      return { ...state, work: { ...work, study } };
    }
    case "goToStep":
      return goToStep(state, action.step, action.study);
    case "setParameters":
      return changeWork(state, { parameters: action.parameters });
    case "reopen": {
      const work = state.recent.find(({ id }) => id === action.id);
      return work ? switchTo(state, work) : state;
    }
    case "edit":
      return changeWork(state, { text: action.text, edited: true });
    case "attach": {
      const names = action.files.map(({ name }) => name);
      const earlier = dropsWithout(state.work, ({ name }) => names.includes(name));
      return changeWork(state, { drops: [...earlier, action.files] });
    }
    case "detach":
      return changeWork(state, {
        drops: dropsWithout(state.work, ({ id }) => action.ids.includes(id)),
      });
    case "observe":
      return changeWork(state, { observed: action.files });
    case "setDimension": {
      const { [action.name]: _, ...others } = state.work.dimensions;
      const dimensions = action.size === null ? others : { ...others, [action.name]: action.size };
      return changeWork(state, { dimensions });
    }
    case "setRecipe":
      return changeWork(state, { recipe: action.recipe });
    case "setScale":
      return changeWork(state, { scale: action.scale });
    case "setLimit":
      return changeWork(state, { limit: action.limit });
    case "reseed":
      return changeWork(state, { seed: state.work.seed + 1 });
    case "setColumns": {
      const columns = action.columns && withoutRepeats(action.columns);
      return select(changeWork(state, { columns }), { column: action.selected });
    }
    case "select":
      return select(state, action.selection);
    case "view": {
      const work = followPanels(state.work, action.view.putAway);
      return { ...state, work, view: { ...state.view, ...action.view } };
    }
  }
}
