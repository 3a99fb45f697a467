import type { SourceFile } from "../../wasm/api/types.ts";

/** Null as soon as the stream has given more than `most` bytes. It is then read no further. */
export async function readAtMost(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  most: number,
): Promise<Blob | null> {
  const reader = stream.getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > most) {
      await reader.cancel();
      return null;
    }
    parts.push(next.value);
  }
  return new Blob(parts);
}

export async function bytesIn(blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await blob.arrayBuffer());
}

export function blobOf(bytes: Uint8Array): Blob {
  return new Blob([bytes as Uint8Array<ArrayBuffer>]);
}

/** As the library takes them, each with the input that it is for, where that was said. */
export function readAll(
  files: readonly { name: string; content: Blob; input?: string }[],
): Promise<SourceFile[]> {
  return Promise.all(
    files.map(async (file) => ({
      path: file.name,
      name: file.input,
      bytes: await bytesIn(file.content),
    })),
  );
}
