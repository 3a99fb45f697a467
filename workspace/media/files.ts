// Tells text, pictures, sound and the files that say how to prepare them from all other files.
import { wholeOf } from "../../wasm/api/files.ts";
import type { Diagnostic, FileContent } from "../../wasm/api/types.ts";
import { plainError } from "../wording/model.ts";

export interface MediaFile {
  readonly path: string;
  /** A blob is read only when its turn comes. */
  readonly bytes: FileContent | Blob;
  /** The input that it is for, where that was said. */
  readonly name?: string;
}

export type Medium = "text" | "picture" | "sound";

export const CONFIG_NAMES = [
  "tokenizer.json",
  "tokenizer_config.json",
  "preprocessor_config.json",
  "processor_config.json",
  "generation_config.json",
  "config.json",
] as const;

/** Enough of a file to tell its kind by. */
const HEAD_BYTES = 4096;
const NUMBERS = /\b(nan|inf|infinity|true|false|0x[\da-f]+)\b|\de[-+]?\d/gi;

export function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}

/** A browser saves a second download as "tokenizer (1).json". */
export function configName(path: string) {
  const name = baseName(path)
    .toLowerCase()
    .replace(/ ?\(\d+\)(?=\.json$)/, "");
  return CONFIG_NAMES.find((known) => known === name);
}

export async function bytesOf({ bytes }: MediaFile, most?: number): Promise<Uint8Array> {
  return bytes instanceof Blob
    ? new Uint8Array(await bytes.slice(0, most).arrayBuffer())
    : wholeOf(bytes, most);
}

/** Notepad and PowerShell write UTF-16, with a byte-order mark. */
export function decodeText(bytes: Uint8Array, { fatal = false } = {}): string {
  const encoding = { 65534: "utf-16le", 65279: "utf-16be" }[
    (bytes[0] ?? 0) * 256 + (bytes[1] ?? 0)
  ];
  return new TextDecoder(encoding, { fatal }).decode(bytes);
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
}

export function formatOf(bytes: Uint8Array): "png" | "jpeg" | "wav" | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  if (head.startsWith("\x89PNG")) {
    return "png";
  }
  if (head.startsWith("\xff\xd8\xff")) {
    return "jpeg";
  }
  return /^(RIFF|RF64)....WAVE/s.test(head) ? "wav" : undefined;
}

/** Of the files that can be read. A .txt may yet be a table. */
export function mediumByName(path: string): Medium | undefined {
  const extension = /\.([^.]*)$/.exec(path.toLowerCase())?.[1] ?? "";
  const media = {
    png: "picture",
    jpg: "picture",
    jpeg: "picture",
    wav: "sound",
    txt: "text",
  } as const;
  return Object.entries(media).find(([known]) => known === extension)?.[1];
}

/** These are taken too, so that their reader can say what to convert them to. */
export function unreadMedium(path: string): Medium | undefined {
  if (/\.(webp|gif|bmp|tiff?|hei[cf]|avif)$/i.test(path)) {
    return "picture";
  }
  return /\.(mp3|flac|ogg|opus|m4a|aac|aiff?)$/i.test(path) ? "sound" : undefined;
}

/** A table may have a title, a header and comments above its numbers. */
function holdsSentences(text: string): boolean {
  const lines = linesOf(text).filter((line) => !line.startsWith("# "));
  const worded = lines.filter((line) => /\p{L}/u.test(line.replace(NUMBERS, ""))).length;
  return worded === lines.length || (worded > 2 && 2 * worded > lines.length);
}

/** Nothing for a model, tensors or any other file. */
export async function kindOf(file: MediaFile): Promise<Medium | "config" | undefined> {
  if (configName(file.path)) {
    return "config";
  }
  const named = mediumByName(file.path) ?? unreadMedium(file.path);
  if (named && named !== "text") {
    return named;
  }
  const head = await bytesOf(file, HEAD_BYTES);
  const format = formatOf(head);
  if (format) {
    return format === "wav" ? "sound" : "picture";
  }
  return named && holdsSentences(decodeText(head)) ? "text" : undefined;
}

/** Ends the making of inputs. */
export class Unusable extends Error {
  readonly diagnostic: Diagnostic;

  constructor(code: string, message: string, about: Partial<Diagnostic> = {}) {
    super(message);
    this.diagnostic = { ...plainError(code, message), ...about };
  }
}

/** What a library throws at a file that it cannot read. */
export function damaged({ path }: MediaFile, what: string, error: unknown): Unusable {
  if (error instanceof Unusable) {
    return error;
  }
  const reason = error instanceof Error ? error.message : String(error);
  return new Unusable("damaged-file", `it cannot be read as ${what}: ${reason}`, { file: path });
}
