// The core holds only the model used last, and reads another one again when its turn comes. So
// nothing needs freeing, and memory does not wait for the garbage collector, which cannot see how
// full the module is.
import type { Core, ModelFiles, Source } from "#core";
import { unwrap } from "./boundary.ts";

export function sourceKeeper(core: Core): (files: ModelFiles) => Source {
  let current: { readonly files: ModelFiles; readonly source: Source } | undefined;

  return (files) => {
    if (current?.files !== files) {
      current?.source.delete();
      current = undefined;
      current = { files, source: unwrap(core.read(files)) };
    }
    return current.source;
  };
}
