// A workspace file is a line that gives its version and its length, and then what a link holds.
import { compress, decompress } from "./compression.ts";
import { type Examples, NO_EXAMPLES, readContents, writeContents } from "./contents.ts";
import { LARGEST_CONTENT } from "./limits.ts";
import { WORKSPACE_MARK } from "./mark.ts";
import { cutOff, damaged, newer, SharingError, sizeText } from "./refusal.ts";
import type { PartialSnapshot, Snapshot } from "./snapshot.ts";

const VERSION = 1;
const MEDIUM = "workspace file";
const LONGEST_FIRST_LINE = 64;

/** It holds every file itself, even an example. */
export async function writeWorkspace(snapshot: Snapshot): Promise<Blob> {
  const contents = await writeContents(snapshot, NO_EXAMPLES);
  const packed = contents.size <= LARGEST_CONTENT[MEDIUM] && (await compress(contents, Infinity));
  if (!packed) {
    const limit = `which holds ${sizeText(LARGEST_CONTENT[MEDIUM])}`;
    throw new SharingError("too-large", `This is too large for a ${MEDIUM}, ${limit}.`);
  }
  return new Blob([`${WORKSPACE_MARK}${VERSION} ${packed.size}\n`, packed]);
}

export async function readWorkspace(file: Blob, examples: Examples): Promise<PartialSnapshot> {
  const start = (await file.slice(0, LONGEST_FIRST_LINE).text()).slice(WORKSPACE_MARK.length);
  const version = Number(/^\d{1,4}\b/.exec(start)?.[0]);
  if (version > VERSION) {
    throw newer(MEDIUM, `version ${version} of the format`);
  }
  const [line, stated] = /^\d+ (\d+)\n/.exec(start) ?? [];
  if (line === undefined || version !== VERSION) {
    throw /^[\d ]*$/.test(start) ? cutOff(MEDIUM) : damaged(MEDIUM);
  }
  const packed = file.slice(WORKSPACE_MARK.length + line.length);
  if (packed.size < Number(stated)) {
    throw cutOff(MEDIUM);
  }
  const contents = await decompress(packed.slice(0, Number(stated)), MEDIUM);
  return readContents(contents, MEDIUM, examples);
}
