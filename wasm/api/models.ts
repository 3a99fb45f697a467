import type { Core, Source, TaskOptions } from "#core";
import { checkedNatural, checkedText, toBytes, unwrap } from "./boundary.ts";
import { compareWith, planRequest, tuneWith } from "./compare.ts";
import { checkedFile, checkedList, inputRequest } from "./inputs.ts";
import type { Engine, NodeSummary, RunOptions, SourceFile } from "./types.ts";

interface Files {
  readonly bytes: Uint8Array;
  readonly companions: readonly SourceFile[];
}

function taskOptions(options: RunOptions): TaskOptions {
  return { ...inputRequest(options), ...planRequest(options.plan ?? "declared", options.keep) };
}

/** The caller may reuse its buffers. */
function copyOf(file: string | Uint8Array, companions: readonly SourceFile[]): Files {
  return {
    bytes: typeof file === "string" ? toBytes(file) : new Uint8Array(toBytes(file)),
    companions: checkedList(companions, "the companions")
      .map(checkedFile)
      .map(({ path, bytes }) => ({ path, bytes: new Uint8Array(bytes) })),
  };
}

/**
 * A model holds only the bytes of its files, and the core holds only the model used last, reading
 * another one again when its turn comes. So nothing needs freeing, and memory does not wait for
 * the garbage collector, which cannot see how full the module is.
 */
export function modelLoader(core: Core): Engine["load"] {
  let held: { readonly files: Files; readonly source: Source } | undefined;

  function sourceOf(files: Files): Source {
    if (held?.files !== files) {
      held?.source.delete();
      held = undefined;
      held = { files, source: unwrap(core.load(files.bytes, files.companions)) };
    }
    return held.source;
  }

  return (file, companions = []) => {
    const files = copyOf(file, companions);
    let nodes: readonly NodeSummary[] | undefined;
    const defaultPlans = unwrap(core.defaultPlans(sourceOf(files)));
    return {
      ...unwrap(sourceOf(files).summary()),
      defaultPlans,
      get nodes() {
        nodes ??= unwrap(sourceOf(files).nodes());
        return nodes;
      },
      prepare: (options = {}) => unwrap(sourceOf(files).prepare(inputRequest(options))),
      run: (options = {}) => unwrap(sourceOf(files).run(taskOptions(options))),
      checkPlan: (options) => unwrap(core.checkPlan(sourceOf(files), taskOptions(options))),
      compare: (options = {}) =>
        compareWith((request) => core.compare(sourceOf(files), request), {
          ...options,
          plans: options.plans ?? defaultPlans,
        }),
      tune: (options) => tuneWith((request) => core.tune(sourceOf(files), request), options),
      nodeValue: (node, options = {}) =>
        unwrap(core.nodeValue(sourceOf(files), taskOptions(options), String(node))),
      explain(node, index, options = {}) {
        checkedNatural(index, "the index", Number.MAX_SAFE_INTEGER);
        return unwrap(core.explain(sourceOf(files), taskOptions(options), String(node), index));
      },
      convert(options) {
        const to = checkedText(options.to, "the target");
        return unwrap(sourceOf(files).convert({ ...taskOptions(options), to }));
      },
    };
  };
}
