import { useCallback } from "react";
import type { Column } from "../state/columns.ts";
import { OWN_ADDRESS } from "../state/embedding.ts";
import type { Loaded } from "../state/workbench.ts";
import { useTask } from "../ui/useTask.ts";
import { linkOf } from "./linking.ts";

interface WayOutProps {
  readonly state: Loaded;
  readonly defaultColumns: readonly Column[];
}

/** Takes an embedded work, with the visitor's changes, to the whole playground. */
export function WayOut({ state, defaultColumns }: WayOutProps) {
  const link = useTask(useCallback(() => linkOf(state, defaultColumns), [state, defaultColumns]));
  // Work that is too large for a link can still go as it came.
  const address = link && "value" in link ? link.value : OWN_ADDRESS + location.hash;
  return (
    <a className="button small" href={address} target="_blank" rel="noopener">
      Open in ulpscope
    </a>
  );
}
