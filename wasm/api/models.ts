import type { Core, ModelFiles, Source } from "#core";
import { checkedNatural, unwrap } from "./boundary.ts";
import { modelFiles, ownCopy } from "./files.ts";
import { checkedList, checkedWholeFile, inputRequest, parameterSettings } from "./inputs.ts";
import { Listeners } from "./listeners.ts";
import { onnxRequest } from "./onnx.ts";
import {
  convertRequest,
  extractRequest,
  sensitivityRequest,
  taskOptions,
  tuneRequest,
  weightTuneRequest,
} from "./requests.ts";
import { sourceKeeper } from "./sources.ts";
import { studyKeeper } from "./studies.ts";
import type {
  Engine,
  InputOptions,
  InspectOptions,
  NodeSummary,
  RunOptions,
  StudyOptions,
} from "./types.ts";

export function modelLoader(core: Core): Engine["load"] {
  const sourceOf = sourceKeeper(core);
  const studies = studyKeeper(core);

  let adjusted:
    | { readonly files: ModelFiles; readonly key: string; readonly source: Source }
    | undefined;

  /** Parameters can change shapes and loops, so a formula is lowered again for them. */
  function sourceFor(files: ModelFiles, options: InputOptions): Source {
    const settings = parameterSettings(options);
    const key = JSON.stringify(settings);
    if (adjusted?.files === files && adjusted.key === key) {
      return adjusted.source;
    }
    adjusted?.source.delete();
    adjusted = undefined;
    if (settings.length === 0) {
      return sourceOf(files);
    }
    adjusted = { files, key, source: unwrap(core.withParameters(sourceOf(files), settings)) };
    return adjusted.source;
  }

  return (file, companions = []) => {
    studies.drop();
    const files = modelFiles(file, checkedList(companions, "the companions"), ownCopy);
    let nodes: readonly NodeSummary[] | undefined;
    const defaultPlans = unwrap(core.defaultPlans(sourceOf(files))).map(({ plan }) => plan);
    const defaultPlan = unwrap(core.defaultPlan(sourceOf(files))).plan;
    const runRequest = (options: RunOptions) =>
      taskOptions({ ...options, plan: options.plan ?? defaultPlan });
    const inspectRequest = (options: InspectOptions) => ({
      ...runRequest(options),
      asReference: options.asReference === true,
    });
    const study = (options: StudyOptions = {}) =>
      studies.open(() => sourceFor(files, options), options, defaultPlans);
    return {
      ...unwrap(core.summary(sourceOf(files))),
      defaultPlan,
      defaultPlans,
      parameters: unwrap(core.parameters(sourceOf(files))),
      get nodes() {
        nodes ??= unwrap(core.nodes(sourceOf(files)));
        return nodes;
      },
      prepare: (options = {}) =>
        unwrap(core.prepare(sourceFor(files, options), inputRequest(options))),
      run: (options = {}) => unwrap(core.run(sourceFor(files, options), runRequest(options))),
      check(options = {}) {
        const request = { ...taskOptions(options), parameters: parameterSettings(options) };
        return unwrap(core.check(sourceOf(files), request));
      },
      checkPlan(options) {
        const request = { ...taskOptions(options), findWarnings: options.findWarnings !== false };
        return unwrap(core.checkPlan(sourceFor(files, options), request));
      },
      calibrate: (options) =>
        unwrap(core.calibrate(sourceFor(files, options), taskOptions(options))),
      compare(options = {}) {
        try {
          return study(options).compare(options);
        } finally {
          studies.drop();
        }
      },
      study,
      tune(options) {
        const listeners = new Listeners();
        const request = tuneRequest(options, listeners);
        return listeners.unwrap(core.tune(sourceFor(files, options), request));
      },
      tuneWeights(options) {
        const listeners = new Listeners();
        const plan = options.plan ?? defaultPlan;
        const request = weightTuneRequest({ ...options, plan }, listeners);
        return listeners.unwrap(core.tuneWeights(sourceFor(files, options), request));
      },
      sensitivity(options) {
        const listeners = new Listeners();
        const request = sensitivityRequest(options, listeners);
        return listeners.unwrap(core.sensitivity(sourceFor(files, options), request));
      },
      extract: (options) =>
        unwrap(core.extract(sourceFor(files, options), extractRequest(options))),
      nodeValue: (node, options = {}) =>
        unwrap(core.nodeValue(sourceFor(files, options), inspectRequest(options), String(node))),
      explain(node, index, options = {}) {
        checkedNatural(index, "the index", Number.MAX_SAFE_INTEGER);
        return unwrap(
          core.explain(sourceFor(files, options), inspectRequest(options), String(node), index),
        );
      },
      stripTensors({ inputs, weights, observed }) {
        const checked = {
          inputs: checkedList(inputs, "inputs").map(checkedWholeFile),
          weights: checkedList(weights, "weights").map(checkedWholeFile),
          observed: checkedList(observed, "observed").map(checkedWholeFile),
        };
        return unwrap(core.stripTensors(sourceOf(files), checked));
      },
      convert: (options) =>
        unwrap(core.convert(sourceFor(files, options), convertRequest(options))),
      exportOnnx(options = {}) {
        const { request, written } = onnxRequest(options, runRequest(options));
        const outcome = unwrap(core.exportOnnx(sourceFor(files, options), request));
        return outcome.ok ? { ...outcome, files: written } : outcome;
      },
    };
  };
}
