import { uniqueId } from "./ids.ts";
import type { HeldFile, Work } from "./workbench.ts";

/** In bytes. The files of a drop up to this size are copied, and stored with the work. */
export const LARGEST_COPIED_DROP = 256 * 2 ** 20;
/** In bytes. Such a file is copied even from a larger drop. */
const SMALL_FILE = 2 ** 20;

export function heldFile(name: string, content: BlobPart): HeldFile {
  return { id: uniqueId(), name, content: new Blob([content]) };
}

/**
 * A copy where that is cheap, because a `File` can no longer be read once it has changed on the
 * disk. It rejects if the file cannot be read.
 */
export async function holdFile(file: File, drop: readonly File[]): Promise<HeldFile> {
  const { name, size, lastModified } = file;
  const total = drop.reduce((sum, each) => sum + each.size, 0);
  if (total <= LARGEST_COPIED_DROP || size <= SMALL_FILE) {
    return heldFile(name, await file.arrayBuffer());
  }
  await tryReading(file);
  return { id: uniqueId(), name, content: file, onDisk: { size, lastModified } };
}

/** It is no copy, and keeps the date by which a file on the disk is known again. */
export function renamed(file: File, name: string): File {
  return new File([file], name, { lastModified: file.lastModified });
}

/** It rejects once the file behind the blob has changed or gone. */
export async function tryReading(content: Blob): Promise<void> {
  await content.slice(0, 1).arrayBuffer();
}

/** What is left of a file on the disk once it can no longer be read. */
export function withoutContent<Held extends Omit<HeldFile, "content">>(file: Held) {
  return { ...file, content: new Blob([]), isAbsent: true };
}

export function filesOfWork({ binary, drops, observed }: Work): HeldFile[] {
  return [...(binary ? [binary] : []), ...drops.flat(), ...observed];
}

/** Nothing can run until the user has given these again. */
export function absentFiles(work: Work): HeldFile[] {
  return filesOfWork(work).filter(({ isAbsent }) => isAbsent);
}

/** Each file in the place of the one whose id is its key, and in the same role. */
export function withFilesReplaced(work: Work, files: ReadonlyMap<number, HeldFile>): Work {
  function replaced<Held extends HeldFile>(old: Held): Held {
    const file = files.get(old.id);
    return file ? { ...old, onDisk: undefined, isAbsent: undefined, ...file } : old;
  }
  const { binary, drops, observed } = work;
  return {
    ...work,
    ...(binary && { binary: replaced(binary) }),
    drops: drops.map((drop) => drop.map(replaced)),
    observed: observed.map(replaced),
  };
}
