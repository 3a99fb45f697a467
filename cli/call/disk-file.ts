import fs from "node:fs";
import { getSystemErrorMap } from "node:util";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { ByteSource } from "../../wasm/api/types.ts";

/** "no such file or directory", without Node's codes and the names of temporary files. */
export function systemReason(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** What tells one state of a file from another, short of reading it. */
export type Stamp = Pick<fs.BigIntStats, "ino" | "size" | "mtimeNs">;

/**
 * A file that is read range by range. It is opened for each, since a model may have a file for
 * every weight, and a process only so many descriptors.
 */
export class DiskFile implements ByteSource {
  readonly path: string;
  readonly stamp: Stamp;
  readonly length: number;

  constructor(path: string, { ino, size, mtimeNs }: Stamp) {
    this.path = path;
    this.stamp = { ino, size, mtimeNs };
    this.length = Number(size);
  }

  /** Puts the methods back on those that a thread was sent, wherever in plain data they are. */
  static revive(sent: unknown): void {
    if (typeof sent !== "object" || sent === null || ArrayBuffer.isView(sent)) {
      return;
    }
    if ("stamp" in sent && "path" in sent) {
      Object.setPrototypeOf(sent, DiskFile.prototype);
    } else {
      Object.values(sent).forEach(DiskFile.revive);
    }
  }

  read(target: Uint8Array, offset: number): void {
    try {
      const descriptor = fs.openSync(this.path, "r");
      try {
        this.fill(descriptor, target, offset);
      } finally {
        fs.closeSync(descriptor);
      }
    } catch (error) {
      throw new ArgumentError(`cannot read ${this.path}: ${systemReason(error)}`);
    }
  }

  private fill(descriptor: number, target: Uint8Array, offset: number): void {
    let done = 0;
    for (let count = 1; count > 0 && done < target.length; done += count) {
      count = fs.readSync(descriptor, target.subarray(done), { position: offset + done });
    }
    // Afterwards, so that a change in the middle of the read is seen too.
    const { ino, size, mtimeNs } = fs.fstatSync(descriptor, { bigint: true });
    const { stamp } = this;
    const isSame = ino === stamp.ino && size === stamp.size && mtimeNs === stamp.mtimeNs;
    if (!isSame || done < target.length) {
      throw new Error("it changed while it was in use. Run the command again");
    }
  }
}
