import { useCallback, useSyncExternalStore } from "react";

/** Panels then stand one under another, and the page scrolls. The style sheets use the same width. */
export const NARROW = "(width < 700px)";

export function useMedia(query: string): boolean {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const list = matchMedia(query);
      list.addEventListener("change", onChange);
      return () => list.removeEventListener("change", onChange);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}
