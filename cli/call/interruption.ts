import vm from "node:vm";

/**
 * Gives null if Ctrl-C comes first. A signal handler could not do this, because the core never
 * yields to the event loop. An engine that was interrupted must not be used again.
 */
export function unlessInterrupted<Result>(work: () => Result): Result | null {
  try {
    return vm.runInNewContext("work()", { work }, { breakOnSigint: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_INTERRUPTED") {
      return null;
    }
    throw error;
  }
}
