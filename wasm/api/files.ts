// Files stay on this side of the boundary, and the core asks for the ranges that it wants.
import type { CoreFile, ModelFiles } from "#core";
import { ArgumentError } from "./argument-error.ts";
import type { ByteSource, FileContent, GivenFile } from "./types.ts";

function isByteSource(content: unknown): content is ByteSource {
  const { length, read } = (content ?? {}) as Partial<ByteSource>;
  return Number.isSafeInteger(length) && Number(length) >= 0 && typeof read === "function";
}

function sourceOf(content: FileContent): ByteSource {
  if (content instanceof Uint8Array) {
    return {
      length: content.length,
      read: (target, offset) => target.set(content.subarray(offset, offset + target.length)),
    };
  }
  if (!isByteSource(content)) {
    throw new ArgumentError("a file is given as a string, a Uint8Array or a ByteSource");
  }
  return content;
}

/** An exception must not pass through the core, which would leak all that it holds. */
export function failureOf(work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

export function coreFile(content: string | FileContent, path = ""): CoreFile {
  const source = sourceOf(
    typeof content === "string" ? new TextEncoder().encode(content) : content,
  );
  const read = (target: Uint8Array, offset: number) => failureOf(() => source.read(target, offset));
  return { path, bytes: { length: source.length, read } };
}

export function checkedFile<File extends GivenFile>(file: File): File {
  const hasBytes = file?.bytes instanceof Uint8Array || isByteSource(file?.bytes);
  if (typeof file?.path !== "string" || !hasBytes) {
    throw new ArgumentError("a file has a path, and its bytes in a Uint8Array or a ByteSource");
  }
  return file;
}

/** `keep` is applied to the bytes of each file. */
export function modelFiles(
  model: string | FileContent,
  companions: readonly GivenFile[],
  keep: (content: FileContent) => FileContent = (content) => content,
): ModelFiles {
  return {
    model: coreFile(typeof model === "string" ? model : keep(model)),
    companions: companions.map(checkedFile).map(({ path, bytes }) => coreFile(keep(bytes), path)),
  };
}

/** For what is read after the call has returned, when the caller may reuse its buffer. */
export function ownCopy(content: FileContent): FileContent {
  // The `slice` of Node's `Buffer` would not copy.
  return content instanceof Uint8Array ? new Uint8Array(content) : content;
}

/** All of a file that is known to be small, or as much of its start as `most` allows. */
export function wholeOf(content: FileContent, most = content.length): Uint8Array {
  if (content instanceof Uint8Array) {
    return content.subarray(0, most);
  }
  const bytes = new Uint8Array(Math.min(content.length, most));
  content.read(bytes, 0);
  return bytes;
}
