// What the user is told of something that was thrown.
import type { Refusal } from "../../wasm/api/types.ts";
import { SharingError } from "../../workspace/sharing/refusal.ts";
import { plainError } from "../../workspace/wording/model.ts";

export function describeCrash(error: unknown): string {
  const reason = error instanceof Error ? error.message : String(error);
  return /memory|alloc/i.test(reason)
    ? "The core ran out of memory, and has been restarted. Try a smaller batch."
    : `The core stopped, and has been restarted: ${reason}`;
}

export function crashRefusal(error: unknown): Refusal {
  return { ok: false, diagnostics: [plainError("crash", describeCrash(error))] };
}

/** A browser rejects an import that it cannot download with a `TypeError`. */
export function describeFailure(error: unknown): string {
  if (error instanceof TypeError) {
    return `A part of the page could not be loaded (${error.message}). Reloading keeps your work.`;
  }
  return error instanceof SharingError ? error.message : describeCrash(error);
}
