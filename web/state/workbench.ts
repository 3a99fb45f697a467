// All that the user has chosen, as plain data. Results are derived from it and never stored in it.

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
}

export interface ModelFile {
  readonly name: string;
  /** It is empty for a binary model. */
  readonly text: string;
  readonly binary?: HeldFile;
}

/** A model, with what it is to run on. */
export interface Work extends ModelFile {
  /** Stays the same through edits. */
  readonly id: number;
  readonly origin: "example" | "file";
  readonly edited: boolean;
  /** Each item holds the files that were dropped together, oldest first. */
  readonly drops: readonly (readonly Attachment[])[];
  readonly dimensions: Readonly<Record<string, number>>;
  /** How inputs are made up, such as "uniform:255". Without one, they suit the model. */
  readonly recipe: string | null;
}

export type Notation = "decimals" | "words";
export type Tab = "source" | "inputs" | "problems";

export interface Workbench {
  readonly work: Work;
  /** What was open before, latest first. Opening a file therefore never loses anything. */
  readonly recent: readonly Work[];
  /** A plan for each column after the reference, in its full spelling. */
  readonly plans: readonly string[];
  readonly seed: number;
  readonly output: number;
  readonly notation: Notation;
  readonly tab: Tab;
}

export type Action =
  | { readonly type: "open"; readonly file: ModelFile; readonly origin: Work["origin"] }
  | { readonly type: "reopen"; readonly id: number }
  | { readonly type: "edit"; readonly text: string }
  | { readonly type: "attach"; readonly files: readonly Attachment[] }
  | { readonly type: "detach"; readonly ids: readonly number[] }
  | { readonly type: "setDimension"; readonly name: string; readonly size: number | null }
  | { readonly type: "setRecipe"; readonly recipe: string | null }
  | { readonly type: "reseed" }
  | { readonly type: "addColumn"; readonly plan: string }
  | { readonly type: "removeColumn"; readonly plan: string }
  | {
      readonly type: "view";
      readonly view: Partial<Pick<Workbench, "output" | "notation" | "tab">>;
    };

export const REFERENCE_PLAN = "float64";

function newWork(id: number, { name, text, binary }: ModelFile, origin: Work["origin"]): Work {
  const source = binary ? { name, text, binary } : { name, text };
  return { ...source, id, origin, edited: false, drops: [], dimensions: {}, recipe: null };
}

export function initialWorkbench(example: ModelFile): Workbench {
  return {
    work: newWork(0, example, "example"),
    recent: [],
    plans: ["declared", "bfloat16", "float16", "float8_e4m3fn"],
    seed: 0,
    output: 0,
    notation: "decimals",
    tab: "source",
  };
}

function isCopy(older: Work, work: Work): boolean {
  const haveNoFiles = [older, work].every(({ binary, drops }) => !binary && drops.length === 0);
  return older === work || (haveNoFiles && older.name === work.name && older.text === work.text);
}

function changeWork(state: Workbench, change: Partial<Work>): Workbench {
  return { ...state, work: { ...state.work, ...change } };
}

function dropsWithout({ drops }: Work, isGone: (file: Attachment) => boolean): Work["drops"] {
  return drops.map((files) => files.filter((file) => !isGone(file))).filter(({ length }) => length);
}

function switchTo(state: Workbench, work: Work): Workbench {
  const recent = [state.work, ...state.recent].filter((older) => !isCopy(older, work));
  return { ...state, work, recent, output: 0 };
}

export function update(state: Workbench, action: Action): Workbench {
  switch (action.type) {
    case "open": {
      const id = 1 + Math.max(state.work.id, ...state.recent.map((work) => work.id));
      return { ...switchTo(state, newWork(id, action.file, action.origin)), tab: "source" };
    }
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
    case "setDimension": {
      const { [action.name]: _, ...others } = state.work.dimensions;
      const dimensions = action.size === null ? others : { ...others, [action.name]: action.size };
      return changeWork(state, { dimensions });
    }
    case "setRecipe":
      return changeWork(state, { recipe: action.recipe });
    case "reseed":
      return { ...state, seed: state.seed + 1 };
    case "addColumn":
      return [REFERENCE_PLAN, ...state.plans].includes(action.plan)
        ? state
        : { ...state, plans: [...state.plans, action.plan] };
    case "removeColumn":
      return { ...state, plans: state.plans.filter((plan) => plan !== action.plan) };
    case "view":
      return { ...state, ...action.view };
  }
}
