// A work's files as the library takes them. A large one is never copied into a worker.
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { ByteSource, FileContent, GivenFile } from "../../wasm/api/types.ts";
import { bytesIn } from "../../workspace/sharing/streams.ts";
import type { Attachment, HeldFile } from "../state/workbench.ts";

/** Only workers have it, and the page's types are those of a window. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** In bytes. The core reads all of such a file anyway. */
const LARGEST_COPY = 32 * 2 ** 20;

const BYTES_BETWEEN_COLLECTIONS = 32 * 2 ** 20;
const BALLAST_BYTES = 256 * 2 ** 20;
const garbage = { bytes: 0, ballast: new ArrayBuffer(0) };

/**
 * Chromium keeps a copy of each read until a full collection, which a long run puts off for
 * gigabytes. A large buffer brings one on, and takes no memory as long as it is not touched.
 */
function promptCollection(bytesRead: number): void {
  garbage.bytes += bytesRead;
  if (garbage.bytes >= BYTES_BETWEEN_COLLECTIONS) {
    garbage.bytes = 0;
    garbage.ballast = new ArrayBuffer(BALLAST_BYTES);
  }
}

export function blobSource(
  { name, content }: Pick<HeldFile, "name" | "content">,
  failure = `${name} has changed or moved since it was opened. Drop it again`,
): ByteSource {
  const reader = new FileReaderSync();
  function read(target: Uint8Array, offset: number): void {
    try {
      const part = content.slice(offset, offset + target.length);
      target.set(new Uint8Array(reader.readAsArrayBuffer(part), 0, target.length));
    } catch {
      throw new ArgumentError(failure);
    }
    promptCollection(target.length);
  }
  return { length: content.size, read };
}

export async function contentOf(file: HeldFile): Promise<FileContent> {
  return file.onDisk || file.content.size > LARGEST_COPY ? blobSource(file) : bytesIn(file.content);
}

/** Each with the input that it is for, where that was said. */
export function openAll(
  files: readonly (HeldFile & Pick<Attachment, "input">)[],
): Promise<GivenFile[]> {
  return Promise.all(
    files.map(async (file) => ({
      path: file.name,
      name: file.input,
      bytes: await contentOf(file),
    })),
  );
}
