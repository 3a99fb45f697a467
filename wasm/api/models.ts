import type { Core, Source, TaskOptions } from "#core";
import { checkedText, toBytes, unwrap } from "./boundary.ts";
import { checkedFile, checkedList, inputRequest } from "./inputs.ts";
import type { Engine, NodeSummary, RunOptions, SourceFile } from "./types.ts";

interface Files {
  readonly bytes: Uint8Array;
  readonly companions: readonly SourceFile[];
}

function taskOptions(options: RunOptions): TaskOptions {
  return { ...inputRequest(options), plan: checkedText(options.plan ?? "declared", "the plan") };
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
    return {
      ...unwrap(sourceOf(files).summary()),
      get nodes() {
        nodes ??= unwrap(sourceOf(files).nodes());
        return nodes;
      },
      prepare: (options = {}) => unwrap(sourceOf(files).prepare(inputRequest(options))),
      run: (options = {}) => unwrap(sourceOf(files).run(taskOptions(options))),
      convert(options) {
        const to = checkedText(options.to, "the target");
        return unwrap(sourceOf(files).convert({ ...taskOptions(options), to }));
      },
    };
  };
}
