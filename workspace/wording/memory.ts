import type { Effort } from "../../wasm/api/types.ts";

const IDLE_BYTES = 32 * 2 ** 20;
/** Reading a model holds up to this many copies of its files. */
const COPIES_OF_FILES = 4;
/** Of larger files the core holds only its cache and a few pieces. */
const MOST_BYTES_FOR_FILES = 448 * 2 ** 20;

/** A generous guess at what one engine needs for a comparison, from sizes and shapes alone. */
export function bytesPerEngine(fileBytes: number, effort: Effort | undefined): number {
  const forFiles = Math.min(COPIES_OF_FILES * fileBytes, MOST_BYTES_FOR_FILES);
  return IDLE_BYTES + forFiles + (effort?.bytes ?? 0);
}
