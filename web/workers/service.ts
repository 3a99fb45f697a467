// What a worker offers the page. Each call carries all that it needs, so a worker can be thrown
// away and replaced at any moment.

import type {
  BinaryFormat,
  Comparison,
  Engine,
  NodeName,
  Outcome,
  Plan,
  Progress,
  ReferenceRun,
  TaskMeasures,
  Tensor,
} from "../../wasm/api/types.ts";
import { lessonFaults } from "../../workspace/lessons/faults.ts";
import type { Quote } from "../../workspace/lessons/markup.ts";
import type { Setup } from "../../workspace/lessons/steps.ts";
import {
  upgradeLessonFile,
  upgradeSnapshot,
  withFormulaVersion,
} from "../../workspace/sharing/formulas.ts";
import { REFERENCE_PLAN } from "../state/columns.ts";
import type { HeldFile } from "../state/workbench.ts";
import { doesWhatFixDoes } from "./attempts.ts";
import { contentOf, openAll } from "./contents.ts";
import { fullDecimals } from "./decimals.ts";
import { heatOf, read, readWord, ulpTexts, worstElements } from "./elements.ts";
import { exportingMethods } from "./exporting.ts";
import { lineOf } from "./lines.ts";
import { measuresOn, measuringMethods } from "./measuring.ts";
import { madeInputs, stackedSamples } from "./media.ts";
import { isModel } from "./pasting.ts";
import { draftOf, formatFacts, planFacts } from "./plans.ts";
import { quotedValues } from "./quoting.ts";
import { paintPlanes, wavesOf } from "./rendering.ts";
import {
  isSameModel,
  isSameSubject,
  openSession,
  type Report,
  refusingWrongCalls,
  type Session,
  type Subject,
} from "./session.ts";
import { joinOutputs, sortTensors } from "./sorting.ts";
import { changedRows, classNamesIn, guessesIn } from "./topClasses.ts";
import { upgradeWork } from "./upgrading.ts";

/** Each time, the page is drawn again. */
const PROGRESS_MILLISECONDS = 400;

type Listener = (done: number) => void;

export interface ComparisonRequest {
  readonly plans: readonly string[];
  readonly limit: number | null;
  readonly measures?: TaskMeasures;
  readonly measureNodes: boolean;
  readonly findCauses: boolean;
  readonly referenceRun: ReferenceRun | null;
  readonly observed: readonly HeldFile[];
}

/** A tensor, and the one against which it is judged. */
export interface Judged {
  readonly tensor: Tensor;
  readonly reference?: Tensor;
}

export type Spelling = "decimals" | "fullDecimals" | "words" | "ulps";

export type Service = ReturnType<typeof createService>;

function inspected(plan: string) {
  return { plan, asReference: plan === REFERENCE_PLAN };
}

/** Passes the progress of one stage on, now and then. */
function relay(listener: Listener, wanted: Progress["stage"] = "run") {
  let toldAt = Date.now();
  return ({ stage, done }: Progress) => {
    if (stage === wanted && Date.now() - toldAt > PROGRESS_MILLISECONDS) {
      toldAt = Date.now();
      listener(done);
    }
  };
}

export function createService(loading: Promise<Engine>) {
  let latest: { readonly subject: Subject; readonly session: Session } | undefined;

  async function open(subject: Subject): Promise<Session> {
    if (!latest || !isSameSubject(latest.subject, subject)) {
      const model =
        latest && isSameModel(latest.subject, subject) ? latest.session.model : undefined;
      latest = { subject, session: await openSession(await loading, subject, model) };
    }
    return latest.session;
  }

  /** Makes a method of a function that takes the engine first. */
  function withEngine<Given extends unknown[], Result>(
    work: (engine: Engine, ...given: Given) => Result | Promise<Result>,
  ) {
    return async (...given: Given): Promise<Result> => work(await loading, ...given);
  }

  return {
    ...exportingMethods(open, loading),
    ...measuringMethods(open),
    isModel: withEngine(isModel),
    sortTensors: withEngine(sortTensors),
    makeInputs: withEngine(madeInputs),
    stackSamples: withEngine(stackedSamples),
    joinOutputs: withEngine(joinOutputs),
    upgradeWork: withEngine(upgradeWork),
    upgradeSnapshot: withEngine(upgradeSnapshot),
    upgradeLessonFile: withEngine(upgradeLessonFile),
    withFormulaVersion: withEngine(withFormulaVersion),
    lessonFaults: withEngine(lessonFaults),
    doesWhatFixDoes: withEngine(doesWhatFixDoes),
    worstElements: withEngine(worstElements),
    heat: withEngine(heatOf),
    paint: withEngine(paintPlanes),
    waves: withEngine(wavesOf),
    guesses: withEngine(guessesIn),
    changedRows: withEngine(changedRows),
    classNames: classNamesIn,
    draft: withEngine(draftOf),
    devices: withEngine((engine) => engine.devices()),
    formulaNames: withEngine((engine) => engine.formulaNames()),

    async recognise(file: HeldFile) {
      return (await loading).recognise(await contentOf(file));
    },

    /** Without their folders, which a browser does not tell. */
    async externalFiles(model: HeldFile): Promise<string[]> {
      const { externalFiles } = (await loading).load(await contentOf(model));
      return externalFiles.map((path) => path.replace(/^.*[/\\]/, ""));
    },

    async outline(source: string | HeldFile) {
      const engine = await loading;
      const { nodes, inputs } = engine.load(
        typeof source === "string" ? source : await contentOf(source),
      );
      return { ok: true as const, nodes, inputs };
    },

    async check(subject: Subject): Promise<Report> {
      return (await open(subject)).report;
    },

    async runReference(subject: Subject, listener: Listener) {
      const { study } = await open(subject);
      return refusingWrongCalls(() => study.runReference({ onProgress: relay(listener) }));
    },

    /** Ahead of its comparison, which is then quick. */
    async runPlan(subject: Subject, plan: string, listener: Listener) {
      const { study } = await open(subject);
      const onProgress = relay(listener);
      return refusingWrongCalls(() => study.runPlans({ plans: [plan], onProgress }));
    },

    async compare(
      subject: Subject,
      { limit, measures, observed, referenceRun, ...request }: ComparisonRequest,
      listener: Listener,
    ): Promise<Outcome<Comparison>> {
      const { study, model } = await open(subject);
      const options = {
        ...request,
        ...measuresOn(model.outputNames, measures),
        maxError: limit ?? undefined,
        observed: await openAll(observed),
        referenceRun: referenceRun ?? undefined,
        findOverflows: false,
        onProgress: relay(listener, request.findCauses ? "cause" : "run"),
      };
      return refusingWrongCalls(() => study.compare(options));
    },

    async matchSums(subject: Subject, plans: readonly string[], files: readonly HeldFile[]) {
      const { study } = await open(subject);
      const observed = await openAll(files);
      return refusingWrongCalls(() => study.matchSums({ plans, observed }));
    },

    async nodeValue(subject: Subject, plan: string, node: NodeName) {
      const { model, options } = await open(subject);
      return refusingWrongCalls(() => model.nodeValue(node, { ...options, ...inspected(plan) }));
    },

    async explain(subject: Subject, plan: string, node: NodeName, element: number) {
      const { model, options } = await open(subject);
      return refusingWrongCalls(() =>
        model.explain(node, element, { ...options, ...inspected(plan) }),
      );
    },

    async spell(
      parts: readonly (Partial<Judged> & { readonly spelling: Spelling })[],
    ): Promise<string[][]> {
      const engine = await loading;
      return parts.map(({ tensor, reference, spelling }) => {
        if (!tensor) {
          return [];
        }
        if (spelling === "ulps") {
          return reference ? ulpTexts(engine, tensor, reference) : [];
        }
        return spelling === "fullDecimals"
          ? fullDecimals(engine, tensor)
          : engine[spelling](tensor);
      });
    },

    async lines(vectors: readonly Judged[]) {
      const engine = await loading;
      return vectors.map(({ tensor, reference }) => lineOf(engine, tensor, reference));
    },

    async quote(setup: Setup, quotes: readonly Quote[]) {
      return { ok: true as const, values: quotedValues(await loading, setup, quotes) };
    },

    async inspect(element: Tensor, reference: Tensor | undefined, flips: bigint) {
      const engine = await loading;
      return {
        ...readWord(engine, element, flips),
        format: engine.formatOf(element.dtype),
        reference: reference ? read(engine, reference) : null,
        ulps: (reference && ulpTexts(engine, element, reference)[0]) ?? null,
      };
    },

    async parsePlan(text: string): Promise<Outcome<Plan>> {
      const engine = await loading;
      return refusingWrongCalls(() => ({ ok: true, ...engine.parsePlan(text) }));
    },

    /** Of these plans, and of every format that has a name. */
    async planFacts(spellings: readonly string[]) {
      const engine = await loading;
      const names = engine.formats().map(({ name }) => name);
      // A lesson's file may misspell a plan. Its column then says so when it runs.
      return new Map(
        [...spellings, ...names].flatMap((spelling) => {
          const facts = refusingWrongCalls(() => ({ ok: true, ...planFacts(engine, spelling) }));
          return facts.ok ? [[spelling, facts] as const] : [];
        }),
      );
    },

    async design(spelling: string) {
      const engine = await loading;
      return refusingWrongCalls(() => {
        const { format } = engine.parsePlan(spelling);
        const usualBias = format && engine.formatRange(format).usualBias;
        return { ok: true, format, usualBias, facts: format && formatFacts(engine, format) };
      });
    },

    async exponentRanges(formats: readonly (BinaryFormat | undefined)[]) {
      const engine = await loading;
      return formats.map((format) => format && engine.formatRange(format).exponents);
    },

    async catalogue() {
      const engine = await loading;
      const everyday = ["float16", "bfloat16"].map((name) => ({
        name,
        ...engine.parsePlan(`${name},compute=float32`),
      }));
      const presets = [...everyday, ...engine.presets()].map(({ name, plan }) => ({
        name,
        plan,
        description: planFacts(engine, plan).description,
      }));
      return { presets, formats: engine.formats() };
    },
  };
}
