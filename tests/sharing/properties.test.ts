import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createEngine } from "../../wasm/api/index.ts";
import { columnOf } from "../../web/state/columns.ts";
import { loadedFrom, snapshotOf } from "../../web/state/snapshots.ts";
import type { Loaded } from "../../web/state/workbench.ts";
import { readLink, writeLink } from "../../workspace/sharing/links.ts";
import { SharingError } from "../../workspace/sharing/refusal.ts";
import { fetchRemotes, remotesOf } from "../../workspace/sharing/remote.ts";
import type { PartialSnapshot } from "../../workspace/sharing/snapshot.ts";
import { readWorkspace, writeWorkspace } from "../../workspace/sharing/workspaces.ts";
import { ONE_TO_SIX, ROW_SUMS_WITHOUT_ARGUMENTS } from "../fixtures/artifacts.ts";
import {
  BASE,
  comparable,
  examples,
  linkAround,
  openLink,
  unpackedByHand,
  wordsOf,
} from "./support.ts";

const SETTINGS = { seed: 7, numRuns: 150 };

const text = fc.string({ unit: "grapheme", maxLength: 12 });
const identifier = fc.stringMatching(/^[a-z]{1,6}$/);
const nodeName = fc.oneof(fc.nat(), text);
const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const plain = { noNullPrototype: true };
const parameters = fc.dictionary(identifier, number, { minKeys: 1, ...plain });
const file = {
  name: text,
  content: fc
    .uint8Array({ maxLength: 200 })
    .map((bytes) => new Blob([bytes as Uint8Array<ArrayBuffer>])),
};
const heldFile = fc.record({ ...file, id: fc.nat() }, plain);
const attachment = fc.record(
  {
    ...file,
    id: fc.nat(),
    role: fc.constantFrom("tensors", "data"),
    input: fc.option(text, { nil: undefined }),
  },
  plain,
);
const column = fc.record(
  {
    plan: text,
    nodes: fc.array(fc.record({ name: text, plan: text }, plain), { maxLength: 2 }),
    keep: fc.array(text, { maxLength: 2 }),
    title: text,
    parameters,
    output: text,
  },
  { requiredKeys: ["plan", "nodes", "keep"], ...plain },
);
const source = fc.oneof(
  fc.record({ name: text, text: fc.string({ unit: "grapheme" }) }),
  heldFile.map((binary) => ({ name: binary.name, text: "", binary })),
);
const choices = fc.record({
  drops: fc.array(fc.array(attachment, { minLength: 1, maxLength: 2 }), { maxLength: 3 }),
  observed: fc.array(heldFile, { maxLength: 2 }),
  dimensions: fc.dictionary(identifier, fc.nat(), plain),
  parameters: fc.option(parameters, { nil: undefined }),
  recipe: fc.constantFrom(null, "uniform:255"),
  inputRecipes: fc.array(fc.constantFrom("mask=ones", "x=ramp"), { maxLength: 2 }),
  seed: fc.nat(),
  scale: fc.option(fc.record({ input: nodeName, exponent: fc.integer({ min: -24, max: 24 }) })),
  limit: fc.option(number.map(Math.abs)),
  measures: fc.constantFrom(undefined, { maxKl: 0.02 }, { minAgreement: 1, minCosine: 0.99 }),
  columns: fc.array(column, { maxLength: 4 }),
});
const loaded: fc.Arbitrary<Loaded> = fc.record({
  work: fc
    .tuple(source, choices)
    .map(([model, rest]) => ({ ...model, ...rest, origin: "link", edited: false })),
  selection: fc.record({ column: fc.nat(), node: nodeName, element: fc.integer({ min: 1 }) }),
  view: fc.record({
    notation: fc.constantFrom("decimals", "words", "ulps", "heat"),
    tab: fc.constantFrom("graph", "source", "inputs", "problems"),
    detail: fc.constantFrom("output", "values", "errors", "nodes", "layers", "size"),
    isInspecting: fc.constant(true),
    putAway: fc.subarray(["model", "errors", "range", "inspector"] as const),
  }),
});

/** Without the ids of files, which are new at each opening. */
async function gist(value: unknown): Promise<unknown> {
  if (value instanceof Blob) {
    return Buffer.from(await value.arrayBuffer()).toString("hex");
  }
  if (typeof value !== "object" || value === null) {
    return value;
  }
  const entries = Object.entries(value).filter(([key]) => key !== "id" || !("content" in value));
  return Object.fromEntries(
    await Promise.all(entries.map(async ([key, part]) => [key, await gist(part)])),
  );
}

const MEDIA: Record<string, (state: Loaded) => Promise<PartialSnapshot>> = {
  link: async (state) => openLink(await writeLink(snapshotOf(state), BASE, examples)),
  "workspace file": async (state) =>
    readWorkspace(await writeWorkspace(snapshotOf(state)), examples),
};

test.each(Object.entries(MEDIA))("the page's state comes back whole from a %s", (_, send) =>
  fc.assert(
    fc.asyncProperty(loaded, async (state) => {
      const received = await loadedFrom(await fetchRemotes(await send(state)), undefined);
      expect(await gist(received)).toEqual(await gist(state));
    }),
    SETTINGS,
  ),
);

const original = {
  model: { name: "sums.json", content: new Blob([ROW_SUMS_WITHOUT_ARGUMENTS]) },
  files: [{ name: "x.json", role: "tensors" as const, content: new Blob([ONE_TO_SIX]) }],
  columns: ["float16", "bfloat16,compute=float32"].map(columnOf),
  seed: 3,
  selection: { node: 1 },
};
const link = await writeLink(original, BASE, examples);

test("a link of 0.1.0 to the table of errors opens on the nodes", async () => {
  const old = await writeLink({ ...original, view: { errorsTab: "table" } }, BASE, examples);
  const { view } = await loadedFrom(await fetchRemotes(await openLink(old)), undefined);
  expect(view?.detail).toBe("nodes");
});

/** A few splices, of one character to a byte. */
function mutationsOf(sound: string, character: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const splice = fc.tuple(
    fc.noBias(fc.nat(sound.length)),
    fc.nat(2),
    fc.string({ unit: character, maxLength: 2 }),
  );
  return fc
    .array(splice, { minLength: 1, maxLength: 3 })
    .map((splices) =>
      splices.reduce(
        (text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut),
        sound,
      ),
    );
}
const anyByte = fc.nat(255).map((code) => String.fromCharCode(code));

/** Null for a refusal. Any other failure is a fault. */
function unlessRefused(opening: Promise<PartialSnapshot>): Promise<PartialSnapshot | null> {
  return opening.catch((error) => (error instanceof SharingError ? null : Promise.reject(error)));
}

async function expectRefusedOrUnchanged(opening: Promise<PartialSnapshot>) {
  const opened = (await unlessRefused(opening)) ?? original;
  expect(await comparable(opened)).toEqual(await comparable(original));
}

test("a mutated link is refused, or else means what it did", () =>
  fc.assert(
    fc.asyncProperty(
      mutationsOf(new URL(link).hash.slice(1), fc.constantFrom(..."Aaz09_-.%v")),
      (mutated) => expectRefusedOrUnchanged(readLink(mutated, examples)),
    ),
    { ...SETTINGS, numRuns: 600 },
  ));

test("a mutated workspace file is refused, or else means what it did", async () => {
  const sound = Buffer.from(await (await writeWorkspace(original)).arrayBuffer()).toString(
    "latin1",
  );
  await fc.assert(
    fc.asyncProperty(mutationsOf(sound, anyByte), (mutated) =>
      expectRefusedOrUnchanged(readWorkspace(new Blob([Buffer.from(mutated, "latin1")]), examples)),
    ),
    { ...SETTINGS, numRuns: 600 },
  );
});

test("contents that were mutated before packing never harm the core", async () => {
  const engine = await createEngine();
  const sound = unpackedByHand(link);
  // Replacements keep the sizes of the files, and so more of them get as far as the core.
  const replacement = fc.tuple(
    fc.noBias(fc.nat(sound.length - 1)),
    fc.constantFrom(...'019-e"[]{}:,x'),
  );
  let runs = 0;
  await fc.assert(
    fc.asyncProperty(replacement, async ([at, character]) => {
      const mutated = sound.slice(0, at) + character + sound.slice(at + 1);
      const opened = await unlessRefused(openLink(linkAround(gzipSync(mutated))));
      if (opened && remotesOf(opened).length === 0) {
        runs += 1;
        await wordsOf(engine, opened).catch((error) =>
          expect(error.constructor.name).toBe("ArgumentError"),
        );
      }
    }),
    { ...SETTINGS, numRuns: 400 },
  );
  expect(runs).toBeGreaterThan(100);
  // 6 and 15.
  expect((await wordsOf(engine, original))[0]).toEqual(["0x4600", "0x4b80"]);
});
