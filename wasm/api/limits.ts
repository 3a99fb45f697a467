import { ArgumentError } from "./argument-error.ts";

/** The core has 4 GiB for such a file and all that is made of it. */
const MAX_WHOLE_FILE_BYTES = 2 ** 30;

/** To be called before a file is read or copied whole. */
export function checkFileSize(name: string, size: number): void {
  if (size > MAX_WHOLE_FILE_BYTES) {
    throw new ArgumentError(
      `${name} is larger than the limit of 1 GiB for a file that is read whole`,
    );
  }
}
