// All that the user has chosen, as plain JSON. Results are derived from it and never stored in it.

export interface TextFile {
  readonly name: string;
  readonly text: string;
}

/** A model's source, with the inputs that were opened for it. */
export interface Work extends TextFile {
  /** Stays the same through edits. */
  readonly id: number;
  readonly origin: "example" | "file";
  readonly edited: boolean;
  readonly inputs: TextFile | null;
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
  | { readonly type: "open"; readonly file: TextFile; readonly origin: Work["origin"] }
  | { readonly type: "reopen"; readonly id: number }
  | { readonly type: "edit"; readonly text: string }
  | { readonly type: "setInputs"; readonly inputs: TextFile | null }
  | { readonly type: "reseed" }
  | { readonly type: "addColumn"; readonly plan: string }
  | { readonly type: "removeColumn"; readonly plan: string }
  | {
      readonly type: "view";
      readonly view: Partial<Pick<Workbench, "output" | "notation" | "tab">>;
    };

export const REFERENCE_PLAN = "float64";

function newWork(id: number, { name, text }: TextFile, origin: Work["origin"]): Work {
  return { id, name, text, origin, edited: false, inputs: null };
}

export function initialWorkbench(example: TextFile): Workbench {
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
  return older.name === work.name && older.text === work.text && older.inputs === work.inputs;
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
      return { ...state, work: { ...state.work, text: action.text, edited: true } };
    case "setInputs":
      return { ...state, work: { ...state.work, inputs: action.inputs } };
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
