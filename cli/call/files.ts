import fs from "node:fs";
import { dirname } from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import { wholeOf } from "../../wasm/api/files.ts";
import { checkFileSize } from "../../wasm/api/limits.ts";
import type { GivenFile, SourceFile } from "../../wasm/api/types.ts";
import { DiskFile, systemReason } from "./disk-file.ts";

/** In bytes. To read such a file costs about as much as to open it. */
const SMALL_FILE = 2 ** 16;

/** The existing file that this call is to replace. A process makes one call. */
let target: { readonly path: string; readonly stats: fs.BigIntStats } | undefined;

/**
 * Checks, before any work, that the file can be written. From now on `openSource` refuses it under
 * whatever name, so that no command overwrites what it reads.
 */
export function reserveOutput(path: string): void {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false, bigint: true });
    if (stats?.isDirectory()) {
      throw new Error("it is a folder");
    }
    if (stats) {
      fs.accessSync(path, fs.constants.W_OK);
    }
    // A file is written beside its place, and then renamed.
    if (!stats || stats.isFile()) {
      fs.accessSync(dirname(stats ? fs.realpathSync(path) : path), fs.constants.W_OK);
    }
    target = stats?.isFile() ? { path, stats } : undefined;
  } catch (error) {
    throw new ArgumentError(`cannot write ${path}: ${systemReason(error)}`);
  }
}

function open(path: string): GivenFile {
  try {
    const stats = fs.statSync(path, { bigint: true });
    // A pipe can be read only once.
    const staysOnDisk = stats.isFile() && stats.size > SMALL_FILE;
    return { path, bytes: staysOnDisk ? new DiskFile(path, stats) : fs.readFileSync(path) };
  } catch (error) {
    throw new ArgumentError(`cannot read ${path}: ${systemReason(error)}`);
  }
}

/**
 * A file of any size, of which the core reads what it needs. `mayBeReplaced` is for one whose whole
 * content the output carries on.
 */
export function openSource(path: string, mayBeReplaced = false): GivenFile {
  const file = open(path);
  const { dev, ino } = fs.statSync(path, { bigint: true });
  if (!mayBeReplaced && target?.stats.dev === dev && target.stats.ino === ino) {
    throw new ArgumentError(
      `writing ${target.path} would overwrite ${path}, which this command reads. Choose another name`,
    );
  }
  return file;
}

/** The same for a file that is needed whole. */
export function readSource(path: string, mayBeReplaced = false): SourceFile {
  const { bytes } = openSource(path, mayBeReplaced);
  checkFileSize(path, bytes.length);
  return { path, bytes: wholeOf(bytes) };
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
