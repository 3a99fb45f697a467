import { useEffect, useEffectEvent, useState } from "react";
import type { NodeName } from "../../wasm/api/types.ts";
import type { Selection } from "../state/workbench.ts";
import type { Badness } from "../workers/elements.ts";
import { assistant } from "../workers/workers.ts";
import type { Shown } from "./useShown.ts";

interface Sought {
  readonly node: NodeName;
  readonly column: number;
  readonly badness: Badness;
}

/** Selects the worst element of a node that is being selected, once its tensors have come. */
export type FaultSeeker = (sought: Sought) => void;

export function useFault(
  selection: Selection,
  shown: Shown,
  select: (selection: Partial<Selection>) => void,
): FaultSeeker {
  const [sought, setSought] = useState<Sought | null>(null);
  if (sought && (sought.node !== selection.node || sought.column !== selection.column)) {
    setSought(null);
  }
  const tensor = sought && shown.tensors[sought.column];
  const reference = sought?.column ? shown.references[sought.column] : null;
  const settle = useEffectEvent((element: number) => {
    setSought(null);
    select({ element });
  });
  useEffect(() => {
    let isWanted = true;
    if (sought && tensor && reference !== undefined) {
      assistant
        .call((core) => core.worstElements(tensor, reference, sought.badness, 1))
        .then(([element = 0]) => isWanted && settle(element), reportError);
    }
    return () => {
      isWanted = false;
    };
  }, [sought, tensor, reference]);
  return setSought;
}
