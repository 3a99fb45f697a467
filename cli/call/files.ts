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
/** The path of each file that this call has read, by its device and inode. */
const sources = new Map<string, string>();

function overwriting(output: string, source: string): ArgumentError {
  return new ArgumentError(
    `writing ${output} would overwrite ${source}, which this command reads. Choose another name`,
  );
}

/** For an output that is known only once the work has begun. */
export function requireUnread(path: string): void {
  const stats = fs.statSync(path, { throwIfNoEntry: false, bigint: true });
  const source = stats?.isFile() && sources.get(`${stats.dev}:${stats.ino}`);
  if (source) {
    throw overwriting(path, source);
  }
}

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
    throw overwriting(target.path, path);
  }
  sources.set(`${dev}:${ino}`, path);
  return file;
}

/** The same for a file that is needed whole. */
export function readSource(path: string, mayBeReplaced = false): SourceFile {
  const { bytes } = openSource(path, mayBeReplaced);
  checkFileSize(path, bytes.length);
  return { path, bytes: wholeOf(bytes) };
}

/**
 * The file ends up whole, or stays as it was. `lastStep` comes when all that is left is to put it in
 * place, and may write another file that belongs with it.
 */
export async function writeWhole(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
  lastStep?: () => Promise<void>,
): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) {
      // Renaming over a pipe or a device would replace it.
      await fs.promises.writeFile(path, content).then(lastStep);
    } else {
      // The library's own write stops without a word when the disk fills up. This one throws.
      await writeFileAtomic(path, "", {
        tmpfileCreated: (temporary) => fs.promises.writeFile(temporary, content).then(lastStep),
      });
    }
  } catch (error) {
    throw error instanceof ArgumentError
      ? error
      : new ArgumentError(`cannot write ${path}: ${systemReason(error)}`);
  }
}
