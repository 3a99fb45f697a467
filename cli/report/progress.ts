const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\u001b[K";

export interface ProgressBar {
  /** `done` is from 0 to 1. */
  draw(done: number, label: string): void;
  clear(): void;
}

/** It draws only on a terminal, so that logs stay clean. */
export function progressBar(stream: NodeJS.WriteStream): ProgressBar {
  const write = (text: string) => {
    if (stream.isTTY) {
      stream.write(CLEAR_LINE + text);
    }
  };
  return {
    draw: (done, label) =>
      write(`[${"#".repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, ".")}] ${label}`),
    clear: () => write(""),
  };
}
