import { describe, expect, test } from "vitest";
import { readDropped } from "../../web/opening/readDropped.ts";
import type { Question } from "../../web/opening/readFiles.ts";
import { loadedFrom, snapshotOf } from "../../web/state/snapshots.ts";
import { update } from "../../web/state/update.ts";
import { initialWorkbench, type Work } from "../../web/state/workbench.ts";
import { createService } from "../../web/workers/service.ts";
import { subjectOf } from "../../web/workers/subject.ts";
import { strippedOf } from "../../workspace/sharing/contents.ts";
import { engine } from "../api/results.ts";
import { ROW_SUMS, ROW_SUMS_WITHOUT_ARGUMENTS } from "../fixtures/artifacts.ts";
import { DIFFERENCE, node, onnx } from "../fixtures/onnx.ts";
import { npy, npz } from "../fixtures/tensors.ts";

const core = createService(Promise.resolve(engine));
type Files = Record<string, string | Uint8Array>;

async function drop(...drops: Files[]) {
  let state = initialWorkbench({ name: "sums.json", text: ROW_SUMS });
  let question: Question | undefined;
  for (const files of drops) {
    const held = Object.entries(files).map(([name, bytes]) => new File([Buffer.from(bytes)], name));
    const opening = await readDropped(held, state.work, [], core);
    state = update(state, { type: "together", actions: opening.actions });
    question = opening.question;
  }
  return { state, question };
}

function usesIn({ drops, observed }: Work) {
  const namesOf = (files: readonly { name: string }[]) => files.map(({ name }) => name);
  return { inputs: namesOf(drops.flat()), outputs: namesOf(observed) };
}
const usesOf = async (...drops: Files[]) => usesIn((await drop(...drops)).state.work);

/** Its output has the shape of its input. */
const NEGATION = { "m.onnx": onnx({ inputs: { x: [2] }, nodes: [node("y = Neg x")] }) };

describe("a model's own outputs", () => {
  test.each(["npz", "safetensors", "json"] as const)(
    "as `run -o` writes them, in %s",
    async (to) => {
      const y = { ...engine.tensorFromDecimals("float32", [2], ["1", "2"]), name: "y" };
      const file = { saved: engine.writeTensors([y], to) };
      expect(await usesOf(NEGATION, file)).toEqual({ inputs: [], outputs: ["saved"] });
      const all = { ...file, ...NEGATION, "x.npy": npy([1, 2]) };
      expect(await usesOf(all)).toEqual({ inputs: ["x.npy"], outputs: ["saved"] });
    },
  );

  test.each(["y.npy", "gpu_output.npy", "output_0.npy"])("in a file called %s", async (name) => {
    expect(await usesOf(NEGATION, { [name]: npy([1, 2]) })).toEqual({
      inputs: [],
      outputs: [name],
    });
  });

  test("by a shape that no input has", async () => {
    expect(await usesOf({ "a.npy": npy([258, 1]) })).toEqual({ inputs: [], outputs: ["a.npy"] });
    const batch = { "b.npy": npy(Array(4).fill(Array(2).fill([1, 2, 3]))) };
    const sums = { "c.npy": npy(Array(4).fill([6, 6])) };
    expect(await usesOf(batch, sums)).toEqual({ inputs: ["b.npy"], outputs: ["c.npy"] });
  });

  test("of a formula, which has no inputs", async () => {
    const uses = await usesOf({ "f.ulp": "s = ones(2)" }, { "mine.csv": "1\n1\n" });
    expect(uses).toEqual({ inputs: [], outputs: ["mine.csv"] });
  });

  test("add up a file at a time, in the model's order, and then start anew", async () => {
    const nodes = [node("p = Neg x"), node("q = Abs x")];
    const model = { "m.onnx": onnx({ inputs: { x: [1] }, nodes, outputs: ["p", "q"] }) };
    const [p, q] = [{ "p.npy": npy([1]) }, { "q.npy": npy([1]) }];
    expect((await usesOf(model, q, p)).outputs).toEqual(["p.npy", "q.npy"]);
    expect((await usesOf(model, q, p, { all: npz({ p: [1], q: [1] }) })).outputs).toEqual(["all"]);
  });
});

test.each(["x.npy", "my_inputs.npy", "batch3.npy"])("%s stays an input", async (name) => {
  expect(await usesOf(NEGATION, { [name]: npy([1, 2]) })).toEqual({ inputs: [name], outputs: [] });
});

test("a file that could be either waits for the user's word", async () => {
  const { state, question } = await drop(NEGATION, { "monday.npy": npy([1, 2]) });
  expect(usesIn(state.work)).toEqual({ inputs: [], outputs: [] });
  expect(
    question?.answers.map(({ actions }) => usesIn(actions.reduce(update, state).work)),
  ).toEqual([
    { inputs: ["monday.npy"], outputs: [] },
    { inputs: [], outputs: ["monday.npy"] },
  ]);
});

describe("files of inputs", () => {
  const model = { "m.onnx": DIFFERENCE };
  const checked = async (...drops: Files[]) =>
    core.check(subjectOf((await drop(...drops)).state.work));
  async function valueIn(work: Omit<Work, "id">) {
    const value = await core.nodeValue(subjectOf(work), "declared", "y");
    return value.ok ? engine.decimals(value.tensor) : value.diagnostics;
  }
  const differenceOf = async (...drops: Files[]) =>
    valueIn((await drop(model, ...drops)).state.work);

  test.each([
    ["has the wrong shape", npy([1, 2, 3])],
    ["is cut off", npy([1, 2]).subarray(0, -1)],
  ])("only the one that %s is at fault", async (_, bad) => {
    const files = { "a.npy": npy([9, 9]), "b.npy": bad };
    expect((await checked(model, files)).faultyFiles).toEqual(["b.npy"]);
    expect(await differenceOf(files, { "new.json": '{"b": [1, 2]}' })).toEqual(["8", "7"]);
  });

  test("two bad ones are told from a good one", async () => {
    const three = onnx({ inputs: { a: [1], b: [1], c: [1] }, nodes: [node("y = Sum a b c")] });
    const files = { "a.npy": npy([[1, 2]]), "b.npy": npy([1]), "c.npy": npy([[1, 2]]) };
    expect((await checked({ "m.onnx": three }, files)).faultyFiles).toEqual(["a.npy", "c.npy"]);
  });

  test("a later one replaces only the inputs that it gives", async () => {
    const later = { "new.json": '{"b": [1, 2]}' };
    const apart = { "a.npy": npy([9, 9]), "b.npy": npy([0, 0]) };
    expect(await differenceOf(apart, later)).toEqual(["8", "7"]);
    expect(await differenceOf({ both: npz({ a: [9, 9], b: [0, 0] }) }, later)).toEqual(["8", "7"]);
  });

  test("one that is partly replaced is shared as it is used", async () => {
    const three = onnx({ inputs: { a: [2], b: [2], c: [2] }, nodes: [node("y = Sum a b c")] });
    const all = npz({ a: [1, 2], b: [10, 20], c: [0, 0], labels: [1] });
    const { state } = await drop({ "m.onnx": three, all }, { "c.npy": npy([100, 200]) });
    const stripped = await core.strip(snapshotOf(state), subjectOf(state.work));
    const copies = stripped.ok ? stripped.copies : expect.unreachable(JSON.stringify(stripped));
    const { work } = await loadedFrom(await strippedOf(copies, async () => undefined), undefined);
    expect(await valueIn(work)).toEqual(["111", "222"]);
  });

  test("a new version of one that goes by its order keeps its input", async () => {
    const both = { "0.npy": npy([9, 9]), "1.npy": npy([1, 2]) };
    expect(await differenceOf(both, { "0.npy": npy([5, 5]) })).toEqual(["4", "3"]);
  });

  test("those that come with a model are no edit of it, and later ones are", async () => {
    const [bare, inputs] = [{ bare: ROW_SUMS_WITHOUT_ARGUMENTS }, { "x.csv": "1,2,3\n4,5,6" }];
    expect((await drop({ ...bare, ...inputs })).state.work.edited).toBe(false);
    expect((await drop(bare, inputs)).state.work.edited).toBe(true);
  });
});
