import { ArgumentError } from "./argument-error.ts";

/** The core holds a file and its tensors side by side, and has 4 GiB for those and a run. */
const MAX_FILE_BYTES = 2 ** 30;

/** To be called before a file is read or copied. */
export function checkFileSize(name: string, size: number): void {
  if (size > MAX_FILE_BYTES) {
    throw new ArgumentError(`${name} is larger than the limit of 1 GiB for a file`);
  }
}
