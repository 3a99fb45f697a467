import { useCallback } from "react";
import type { Bench } from "../bench/useBench.ts";
import { OWN_ADDRESS } from "../state/embedding.ts";
import { useTask } from "../ui/useTask.ts";
import { linkOf } from "./linking.ts";

/** Takes an embedded work, with the visitor's changes, to the whole playground. */
export function WayOut({ bench: { state, columns } }: { readonly bench: Bench }) {
  const link = useTask(useCallback(() => linkOf(state, columns), [state, columns]));
  // Work that is too large for a link can still go as it came.
  const address = link && "value" in link ? link.value : OWN_ADDRESS + location.hash;
  return (
    <a className="button small" href={address} target="_blank" rel="noopener">
      Open in ulpscope
    </a>
  );
}
