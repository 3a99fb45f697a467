import type { Progress } from "../../api/comparison.ts";

const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\u001b[K";

export interface ProgressBar {
  show(progress: Progress): void;
  clear(): void;
}

/** It draws only on a terminal, so that logs stay clean. */
export function progressBar(stream: NodeJS.WriteStream): ProgressBar {
  const draw = (text: string) => stream.isTTY && stream.write(CLEAR_LINE + text);
  return {
    show({ plan, done }) {
      const bar = "#".repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, ".");
      draw(`[${bar}] ${plan === null ? "running" : `finding the cause in plan ${plan + 1}`}`);
    },
    clear: () => draw(""),
  };
}
