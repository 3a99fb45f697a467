import { useCallback } from "react";
import type { Outcome } from "../../wasm/api/types.ts";
import { strippedOf } from "../../workspace/sharing/contents.ts";
import { originalsOf, type Snapshot } from "../../workspace/sharing/snapshot.ts";
import { exampleText } from "../state/examples.ts";
import type { Service } from "../workers/service.ts";
import type { Subject } from "../workers/session.ts";
import { useProbe } from "../workers/useAnswer.ts";

interface Stripped {
  readonly snapshot: Snapshot;
  /** Its files as the user has them, in the order of `filesOf`. */
  readonly originals: readonly Blob[];
}

/** The work without what does not affect its results. It is null until that is known. */
export function useStripped(whole: Snapshot, subject?: Subject): Outcome<Stripped> | null {
  const strip = useCallback(
    async (core: Service): Promise<Outcome<Stripped>> => {
      const outcome = await core.strip(whole, subject);
      if (!outcome.ok) {
        return outcome;
      }
      const snapshot = await strippedOf(outcome.copies, exampleText);
      return { ok: true, snapshot, originals: originalsOf(outcome.copies) };
    },
    [whole, subject],
  );
  return useProbe(strip);
}
