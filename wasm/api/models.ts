import type { Core, Source, TaskOptions } from "#core";
import { checkedNatural, checkedTensor, checkedText, toBytes, unwrap } from "./boundary.ts";
import type { Model, NodeSummary, RunOptions } from "./types.ts";

function taskOptions({ inputs, plan = "declared", seed = 0 }: RunOptions): TaskOptions {
  return {
    inputs: inputs?.map(checkedTensor),
    plan: checkedText(plan, "the plan"),
    seed: checkedNatural(seed, "the seed", 2 ** 32 - 1),
  };
}

/**
 * A model holds only the bytes of its file, and the core holds only the model used last, reading
 * another one again when its turn comes. So nothing needs freeing, and memory does not wait for
 * the garbage collector, which cannot see how full the module is.
 */
export function modelLoader(core: Core): (file: string | Uint8Array) => Model {
  let held: { readonly bytes: Uint8Array; readonly source: Source } | undefined;

  function sourceOf(bytes: Uint8Array): Source {
    if (held?.bytes !== bytes) {
      held?.source.delete();
      held = undefined;
      held = { bytes, source: unwrap(core.load(bytes)) };
    }
    return held.source;
  }

  return (file) => {
    // The caller may reuse its buffer.
    const bytes = typeof file === "string" ? toBytes(file) : new Uint8Array(toBytes(file));
    let nodes: readonly NodeSummary[] | undefined;
    return {
      ...unwrap(sourceOf(bytes).summary()),
      get nodes() {
        nodes ??= unwrap(sourceOf(bytes).nodes());
        return nodes;
      },
      run: (options = {}) => unwrap(sourceOf(bytes).run(taskOptions(options))),
      convert(options) {
        const to = checkedText(options.to, "the target");
        return unwrap(sourceOf(bytes).convert({ ...taskOptions(options), to }));
      },
    };
  };
}
