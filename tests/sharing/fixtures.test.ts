// What people have already shared must open for ever, with the same bits. Add to these fixtures,
// and never change them. An example or a lesson that has to change takes a new name.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { expect, test } from "vitest";
import { inRoot } from "../../tools/support/paths.js";
import { createEngine } from "../../wasm/api/index.ts";
import { readLesson } from "../../workspace/lessons/files.ts";
import { setupAt } from "../../workspace/lessons/steps.ts";
import { writeLink } from "../../workspace/sharing/links.ts";
import { readWorkspace } from "../../workspace/sharing/workspaces.ts";
import { BASE, examples, openLink, unpackedByHand, wordsOf } from "./support.ts";

const engine = await createEngine();
const fixture = (name: string) => fs.readFileSync(inRoot(`tests/fixtures/shared/${name}`));
const entriesOf = <Entry>(name: string) => Object.entries<Entry>(JSON.parse(String(fixture(name))));
const sha256 = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

/** The first word, and a hash of them all. */
function summary(words: readonly string[]): string {
  return `${words[0]} of ${words.length}, ${sha256(words.join(" ")).slice(0, 12)}`;
}

const links = entriesOf<{ fragment: string; words?: string[][] }>("links.json");

test.each(links)("the link to %s opens whole", async (_, { fragment, words }) => {
  const snapshot = await openLink(fragment);
  expect(words && (await wordsOf(engine, snapshot))).toEqual(words);
  const again = await writeLink(snapshot, BASE, examples);
  expect(unpackedByHand(again)).toBe(unpackedByHand(BASE + fragment));
});

test("the workspace file opens whole", async () => {
  const snapshot = await readWorkspace(new Blob([fixture("weighted-sum.ulpscope")]), examples);
  // 1 + 2 × 10 + 3 × 100 is 321, which bfloat16 rounds to 320.
  expect(await wordsOf(engine, snapshot)).toEqual([["0x5d04"], ["0x43a0"]]);
});

const pinned = entriesOf<{ sha256: string; fragment?: string; words?: string[] }>("examples.json");

test("every example is pinned to its content", () => {
  const hashOf = (name: string) => [name, sha256(fs.readFileSync(inRoot(`examples/${name}`)))];
  const hashes = Object.fromEntries(pinned.map(([name, entry]) => [name, entry.sha256]));
  expect(Object.fromEntries(fs.readdirSync(inRoot("examples")).map(hashOf))).toEqual(hashes);
});

test.each(pinned.filter(([, { fragment }]) => fragment))(
  "a link to %s gives the words that it always gave",
  async (_, { fragment = "", words }) => {
    expect((await wordsOf(engine, await openLink(fragment))).map(summary)).toEqual(words);
  },
);

/** For each step, and each column there. A lesson's prose is free to change. */
async function wordsOfLesson(file: string): Promise<string[][]> {
  const reading = readLesson(fs.readFileSync(inRoot(`lessons/${file}`), "utf8"));
  const steps = [];
  for (let step = 0; reading?.ok && step <= reading.lesson.fixes.length; step += 1) {
    const { formula, ...setup } = setupAt(reading.lesson, step);
    const model = { name: file, content: new Blob([formula]) };
    steps.push((await wordsOf(engine, { model, ...setup })).map(summary));
  }
  return steps;
}

test("every lesson's name means what it always meant", async () => {
  const found: Record<string, string[][]> = {};
  for (const file of fs.readdirSync(inRoot("lessons"))) {
    found[file.replace(/^\w+-|\.json$/g, "")] = await wordsOfLesson(file);
  }
  // Later lessons are held by their tables alone.
  expect(found).toMatchObject(Object.fromEntries(entriesOf("lessons.json")));
});
