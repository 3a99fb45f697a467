import type { Effort } from "../../wasm/api/types.ts";

const IDLE_BYTES = 32 * 2 ** 20;
/** Reading a model holds up to this many copies of its files. */
const COPIES_OF_FILES = 4;

/** A generous guess at what one engine needs for a comparison, from sizes and shapes alone. */
export function bytesPerEngine(fileBytes: number, effort: Effort | undefined): number {
  return IDLE_BYTES + COPIES_OF_FILES * fileBytes + (effort?.bytes ?? 0);
}
