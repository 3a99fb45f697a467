import { createHash } from "node:crypto";
import fs from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { inRoot } from "../../tools/support/paths.js";
import { planText } from "../../wasm/api/plans.ts";
import type { Engine } from "../../wasm/api/types.ts";
import { routeInText } from "../../workspace/sharing/addresses.ts";
import { readLink } from "../../workspace/sharing/links.ts";
import {
  mapContents,
  type PartialSnapshot,
  type Snapshot,
} from "../../workspace/sharing/snapshot.ts";

export const BASE = "https://example.org/course/ulpscope/";

export async function examples(name: string): Promise<string | undefined> {
  const isExample = fs.readdirSync(inRoot("examples")).includes(name);
  return isExample ? fs.readFileSync(inRoot(`examples/${name}`), "utf8") : undefined;
}

/** Bytes that do not compress, and are the same in every run. */
export function noise(length: number) {
  return createHash("shake256", { outputLength: length }).digest();
}

/** As the page opens what is pasted on it. */
export async function openLink(text: string): Promise<PartialSnapshot> {
  const route = routeInText(text);
  if (route?.to !== "packed") {
    throw new Error(`not taken for a link: ${text.slice(0, 80)}`);
  }
  return readLink(route.text, examples);
}

/** With its files in hexadecimal, since any two blobs count as equal. */
export function comparable(snapshot: PartialSnapshot) {
  return mapContents(snapshot, async ({ content }) =>
    content instanceof Blob ? Buffer.from(await content.arrayBuffer()).toString("hex") : content,
  );
}

// These follow the manual's format of links with Node's zlib, and share no code with what they test.

export function linkAround(packed: Buffer): string {
  const payload = packed.toString("base64url");
  return `${BASE}#v1.${payload.length}.${payload}`;
}

export function handMadeLink(document: object, files = ""): string {
  return linkAround(gzipSync(`${JSON.stringify(document)}\n${files}`));
}

export function unpackedByHand(link: string): string {
  const [, , payload = ""] = new URL(link).hash.split(".");
  return gunzipSync(Buffer.from(payload, "base64url")).toString("latin1");
}

/** For each column, the words of all outputs. */
export async function wordsOf(engine: Engine, snapshot: PartialSnapshot): Promise<string[][]> {
  const { model, files = [], columns, ...choices } = snapshot as Snapshot;
  const read = async (content: Blob) => new Uint8Array(await content.arrayBuffer());
  const withRole = (wanted: string) =>
    Promise.all(
      files
        .filter(({ role }) => role === wanted)
        .map(async (file) => ({
          path: file.name,
          name: file.input,
          bytes: await read(file.content),
        })),
    );
  const loaded = engine.load(await read(model.content), await withRole("data"));
  const options = { ...choices, inputs: await withRole("tensors") };
  return columns.map((column) => {
    const parameters = { ...choices.parameters, ...column.parameters };
    const run = loaded.run({ ...options, parameters, plan: planText(column) });
    return run.ok
      ? run.outputs.flatMap((output) => engine.words(output))
      : run.diagnostics.map(({ code }) => code);
  });
}
