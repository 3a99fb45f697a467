// What links and workspace files hold once unpacked: the document as a line of JSON, and then the
// bytes of its files.
import * as v from "valibot";
import { type Document, DocumentSchema, documentLine } from "./document.ts";
import { LARGEST_DOCUMENT } from "./limits.ts";
import { damaged, type Medium, newer, SharingError, sizeText } from "./refusal.ts";
import {
  type Copies,
  mapContents,
  type PartialSnapshot,
  type SharedFile,
  type Snapshot,
} from "./snapshot.ts";
import { bytesIn } from "./streams.ts";

/** The text of a file of examples/, or undefined if there is none of that name. */
export type Examples = (name: string) => Promise<string | undefined>;

export const NO_EXAMPLES: Examples = async () => undefined;

const LINE_FEED = 0x0a;

async function isExample({ name, content }: SharedFile, examples: Examples): Promise<boolean> {
  const text = await examples(name);
  return text !== undefined && text === (await content.text());
}

/** The stripped copy of each file. An example is public, and stays whole to go by its name. */
export function strippedOf(copies: Snapshot<Copies>, examples: Examples): Promise<Snapshot> {
  return mapContents(copies, async ({ name, content: { stripped, original } }) =>
    (await isExample({ name, content: original }, examples)) ? original : stripped,
  );
}

/** A file that equals the example of its name goes by that name alone. */
export async function writeContents(snapshot: PartialSnapshot, examples: Examples): Promise<Blob> {
  const held: Blob[] = [];
  const entries = await mapContents(snapshot, async ({ name, content }) => {
    if (!(content instanceof Blob)) {
      return content;
    }
    if (await isExample({ name, content }, examples)) {
      return "example";
    }
    held.push(content);
    return content.size;
  });
  // Nothing is written that could not be read.
  const parsed = v.safeParse(DocumentSchema, entries);
  if (!parsed.success) {
    const [issue] = parsed.issues;
    const fault = `${v.getDotPath(issue)} is out of range (${issue.message})`;
    throw new SharingError("too-large", `This cannot be shared: ${fault}.`);
  }
  const line = new Blob([documentLine(parsed.output)]);
  if (line.size > LARGEST_DOCUMENT) {
    const limit = sizeText(LARGEST_DOCUMENT);
    throw new SharingError("too-large", `The columns and the lesson take more than ${limit}.`);
  }
  return new Blob([line, ...held]);
}

function parseDocument(line: Uint8Array, medium: Medium): Document {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(line));
  } catch {
    throw damaged(medium);
  }
  const parsed = v.safeParse(DocumentSchema, json, { abortEarly: true });
  if (parsed.success) {
    return parsed.output;
  }
  // The checksum held, so a field or a choice that is unknown here was written on purpose.
  const [issue] = parsed.issues;
  const isUnknown = issue.expected === "never" || ["picklist", "literal"].includes(issue.type);
  throw isUnknown ? newer(medium, `"${v.getDotPath(issue)?.slice(0, 60)}"`) : damaged(medium);
}

export async function readContents(
  contents: Blob,
  medium: Medium,
  examples: Examples,
): Promise<PartialSnapshot> {
  const head = await bytesIn(contents.slice(0, LARGEST_DOCUMENT));
  let position = head.indexOf(LINE_FEED) + 1;
  const document = parseDocument(head.subarray(0, position), medium);
  const snapshot = await mapContents(document, async ({ name, content }) => {
    if (typeof content === "number") {
      position += content;
      return contents.slice(position - content, position);
    }
    if (content !== "example") {
      return content;
    }
    const text = await examples(name);
    if (text === undefined) {
      throw newer(medium, `the example ${name.slice(0, 60)}`);
    }
    return new Blob([text]);
  });
  if (position !== contents.size) {
    throw damaged(medium);
  }
  return snapshot;
}
