import fs from "node:fs";
import { getSystemErrorMap } from "node:util";
import { ArgumentError } from "../api/argument-error.ts";
import { checkFileSize } from "../api/limits.ts";
import type { SourceFile } from "../api/types.ts";

/** "no such file or directory", without Node's codes and the names of temporary files. */
export function systemReason(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

export function readSource(path: string): SourceFile {
  try {
    checkFileSize("it", fs.statSync(path).size);
    return { path, bytes: fs.readFileSync(path) };
  } catch (error) {
    throw new ArgumentError(`cannot read ${path}: ${systemReason(error)}`);
  }
}

/** The file ends up whole, or stays as it was. */
export async function writeWhole(path: string, content: string | Uint8Array): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) {
      // Renaming over a pipe or a device would replace it.
      fs.writeFileSync(path, content);
    } else {
      // The library's own write stops without a word when the disk fills up. This one throws.
      await writeFileAtomic(path, "", {
        tmpfileCreated: (temporary) => fs.promises.writeFile(temporary, content),
      });
    }
  } catch (error) {
    throw new ArgumentError(`cannot write ${path}: ${systemReason(error)}`);
  }
}
