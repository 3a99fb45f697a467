import { useEffect, useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";
import { isIrreplaceable } from "../keeping.ts";
import type { Workbench } from "../workbench.ts";
import type { Keeper, Saving } from "./keeper.ts";

export type StorageStatus = Saving | "storing" | "off";

const RETRY_MILLISECONDS = 2000;

interface Saved extends Pick<Workbench, "work" | "recent"> {
  readonly result: Saving;
}

/** Some fields hand on what was typed in them only when they lose the focus. */
function finishTyping(): void {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement) {
    flushSync(() => field.blur());
  }
}

/** Stores each change as it is made. Without a keeper, nothing is stored. */
export function useStorage(state: Workbench, keeper: Keeper | null): StorageStatus {
  const { work, recent } = state;
  const [last, setLast] = useState<Saved | null>(null);

  useLayoutEffect(() => keeper?.follow(state), [keeper, state]);
  useEffect(() => {
    let isCurrent = true;
    async function save(keeper: Keeper) {
      const result = await keeper.save();
      setLast({ work, recent, result });
      // The browser frees the room of deleted files a while later, and another tab may make some.
      if (result === "full") {
        setTimeout(() => isCurrent && save(keeper), RETRY_MILLISECONDS);
      }
    }
    if (keeper) {
      save(keeper);
    }
    return () => {
      isCurrent = false;
    };
  }, [keeper, work, recent]);

  useEffect(() => {
    if (!keeper) {
      return undefined;
    }
    const controller = new AbortController();
    function leave(event: Event) {
      finishTyping();
      if (!keeper?.leave()) {
        event.preventDefault();
      }
    }
    // Only the first can ask the user to stay, and phones send only the second.
    window.addEventListener("beforeunload", leave, { signal: controller.signal });
    window.addEventListener("pagehide", leave, { signal: controller.signal });
    return () => controller.abort();
  }, [keeper]);

  // Otherwise a browser that is short of room may clear the storage unasked.
  const needsKeeping = keeper !== null && isIrreplaceable(work);
  useEffect(() => {
    if (needsKeeping) {
      navigator.storage?.persist();
    }
  }, [needsKeeping]);

  if (!keeper) {
    return "off";
  }
  if (last && last.result !== "stored") {
    return last.result;
  }
  return last?.work === work && last.recent === recent ? "stored" : "storing";
}
