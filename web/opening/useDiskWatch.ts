import { useEffect } from "react";
import { filesOfWork, tryReading, withoutContent } from "../state/files.ts";
import type { Action, Work } from "../state/workbench.ts";

const WATCH_MILLISECONDS = 2000;

/** Results must not outlast the file that they are of, and a browser tells of no change to one. */
export function useDiskWatch(work: Work, dispatch: (action: Action) => void): void {
  useEffect(() => {
    const watched = filesOfWork(work).filter(({ onDisk, isAbsent }) => onDisk && !isAbsent);
    if (watched.length === 0) {
      return undefined;
    }
    function look() {
      for (const file of watched) {
        tryReading(file.content).catch(() =>
          dispatch({ type: "replaceFiles", files: new Map([[file.id, withoutContent(file)]]) }),
        );
      }
    }
    const timer = setInterval(look, WATCH_MILLISECONDS);
    return () => clearInterval(timer);
  }, [work, dispatch]);
}
