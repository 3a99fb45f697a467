import { useEffect, useState } from "react";
import { store } from "./storage.ts";
import type { Workbench } from "./workbench.ts";

const PAUSE_MILLISECONDS = 150;

/** Stores the state once it has come to rest. With null, nothing is stored. */
export function useStorage(state: Workbench | null): "stored" | "storing" | "failed" | "off" {
  const [last, setLast] = useState<{ state: Workbench; isStored: boolean } | null>(null);

  useEffect(() => {
    if (!state) {
      return undefined;
    }
    const save = async () => setLast({ state, isStored: await store(state) });
    const timer = setTimeout(save, PAUSE_MILLISECONDS);
    window.addEventListener("pagehide", save);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("pagehide", save);
    };
  }, [state]);

  if (!state) {
    return "off";
  }
  if (last?.isStored === false) {
    return "failed";
  }
  return last?.state === state ? "stored" : "storing";
}
