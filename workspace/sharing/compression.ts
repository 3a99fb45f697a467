// Gzip, whose checksum shows damage and whose last four bytes give the unpacked size.
import { Gzip } from "fflate";
import { LARGEST_CONTENT } from "./limits.ts";
import { damaged, type Medium, SharingError, sizeText } from "./refusal.ts";
import { bytesIn, readAtMost } from "./streams.ts";

/** Small enough that a page stays alive between one and the next. */
const PACKING_STEP = 2 ** 18;
/** A browser unpacks each piece whole, and a piece can grow a thousandfold. */
const UNPACKING_STEP = 2 ** 13;

/**
 * Null as soon as the result passes `most` bytes. This uses fflate, because it gives the same
 * bytes on every platform, and so the page and the command line make the same links.
 */
export async function compress(content: Blob, most: number): Promise<Blob | null> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const gzip = new Gzip({ mtime: 0 }, (part) => {
    parts.push(part);
    size += part.length;
  });
  for (let start = 0; start < content.size && size <= most; start += PACKING_STEP) {
    const end = start + PACKING_STEP;
    gzip.push(await bytesIn(content.slice(start, end)), end >= content.size);
  }
  return size <= most ? new Blob(parts) : null;
}

function inSmallPieces(): TransformStream<Uint8Array<ArrayBuffer>, BufferSource> {
  return new TransformStream({
    transform(bytes, pieces) {
      for (let start = 0; start < bytes.length; start += UNPACKING_STEP) {
        pieces.enqueue(bytes.subarray(start, start + UNPACKING_STEP));
      }
    },
  });
}

/** This uses the platform's decompressor, because fflate does not test the checksum. */
export async function decompress(packed: Blob, medium: Medium): Promise<Blob> {
  if (packed.size < 4) {
    throw damaged(medium);
  }
  const stated = new DataView(await packed.slice(-4).arrayBuffer()).getUint32(0, true);
  if (stated > LARGEST_CONTENT[medium]) {
    const limit = `the limit of ${sizeText(LARGEST_CONTENT[medium])}`;
    throw new SharingError("too-large", `This ${medium} unpacks past ${limit}, or is damaged.`);
  }
  const stream = packed
    .stream()
    .pipeThrough(inSmallPieces())
    .pipeThrough(new DecompressionStream("gzip"));
  // A size that lies is found out as soon as it is passed.
  const content = await readAtMost(stream, stated).catch(() => null);
  if (!content) {
    throw damaged(medium);
  }
  return content;
}
