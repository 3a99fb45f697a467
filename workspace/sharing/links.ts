// A link's fragment is vVERSION.LENGTH.PAYLOAD. The length tells a link that was cut off from one
// that was damaged, and says where the link ends and the sentence around it goes on.
import { strFromU8, strToU8 } from "fflate";
import { grouped } from "../wording/counts.ts";
import { addressOf } from "./addresses.ts";
import { compress, decompress } from "./compression.ts";
import { type Examples, readContents, writeContents } from "./contents.ts";
import { LARGEST_CONTENT, LONGEST_LINK } from "./limits.ts";
import { cutOff, damaged, newer, SharingError } from "./refusal.ts";
import type { PartialSnapshot } from "./snapshot.ts";
import { bytesIn } from "./streams.ts";

const VERSION = 1;

function toBase64Url(bytes: Uint8Array): string {
  const base64 = btoa(strFromU8(bytes, true));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string): Blob {
  return new Blob([strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true)]);
}

/** `base` is the address of the playground. */
export async function writeLink(
  snapshot: PartialSnapshot,
  base: string,
  examples: Examples,
): Promise<string> {
  const contents = await writeContents(snapshot, examples);
  const mostBytes = Math.floor((LONGEST_LINK * 3) / 4);
  const packed = contents.size <= LARGEST_CONTENT.link && (await compress(contents, mostBytes));
  if (!packed) {
    const limit = `which holds ${grouped(LONGEST_LINK)} characters`;
    throw new SharingError("too-large", `This is too large for a link, ${limit}.`);
  }
  const payload = toBase64Url(await bytesIn(packed));
  return addressOf({ to: "packed", text: `v${VERSION}.${payload.length}.${payload}` }, base);
}

/** `text` is that of a packed route. */
export async function readLink(text: string, examples: Examples): Promise<PartialSnapshot> {
  const version = Number(/^v(\d{1,4})\./.exec(text)?.[1]);
  if (version > VERSION) {
    throw newer("link", `version ${version} of the format`);
  }
  const [head, stated] = /^v\d+\.(\d+)\./.exec(text) ?? [];
  if (head === undefined || version !== VERSION) {
    throw /^v[\d.]*\W*$/.test(text) ? cutOff("link") : damaged("link");
  }
  const length = Number(stated);
  // No other character can be part of it, such as the backslashes that Markdown adds.
  const payload = text.slice(head.length).replace(/[^\w-]/g, "");
  if (payload.length < length) {
    throw cutOff("link");
  }
  // Base64 never ends in a group of one character.
  if (length % 4 === 1) {
    throw damaged("link");
  }
  const contents = await decompress(fromBase64Url(payload.slice(0, length)), "link");
  return readContents(contents, "link", examples);
}
