/// <reference types="vite/client" />
import { expect, test } from "vitest";
import { readDropped } from "../../web/opening/readDropped.ts";
import { changeMedia } from "../../web/opening/readMedia.ts";
import { loadedFrom, snapshotOf } from "../../web/state/snapshots.ts";
import { update } from "../../web/state/update.ts";
import { initialWorkbench, type Work, type Workbench } from "../../web/state/workbench.ts";
import { createService } from "../../web/workers/service.ts";
import { subjectOf } from "../../web/workers/subject.ts";
import { strippedOf } from "../../workspace/sharing/contents.ts";
import { accepted, engine } from "../api/results.ts";
import { echo, patternPng, TOKENIZER, textModel } from "../fixtures/media.ts";
import { EXTERNAL_WEIGHTS, weightedSum } from "../fixtures/onnx.ts";
import { npy } from "../fixtures/tensors.ts";

const core = createService(Promise.resolve(engine));
const start = initialWorkbench({ name: "open.ulp", text: "y = 1 + 2" });

async function drop(contents: Record<string, string | Uint8Array>, state: Workbench = start) {
  const files = Object.entries(contents).map(
    ([path, content]) => new File([content as BlobPart], path),
  );
  const { actions, complaints } = await readDropped(files, state.work, [], core);
  return { ...actions.reduce(update, state), complaints };
}

async function preparedFor(work: Omit<Work, "id">) {
  return (await core.check(subjectOf(work))).prepared;
}

async function shared(work: Work) {
  const { copies } = accepted(await core.strip(snapshotOf({ work }), subjectOf(work)));
  return strippedOf(copies, async () => undefined);
}

test("the files of a repository open without their folder, and its weights are no inputs", async () => {
  const { work, complaints } = await drop({
    "README.md": "# A model",
    "config.json": "{}",
    "model.safetensors": "never read",
    "onnx/model.onnx": textModel(),
    "special_tokens_map.json": "{}",
    "tokenizer.json": TOKENIZER,
    "vocab.txt": "the\ncat",
  });
  expect(complaints).toEqual([]);
  expect(work.drops.flat().map(({ name }) => name)).toEqual(["the sample sentence"]);
});

test("a folder brings its external data and its inputs, and no other tensors", async () => {
  const { work } = await drop({
    "m/a.onnx": weightedSum([1, 3], "weights.bin"),
    "m/weights.bin": EXTERNAL_WEIGHTS,
    "m/input.npy": npy([[1, 2, 3]]),
    "m/embeddings.npy": npy([1]),
  });
  expect(await preparedFor(work)).toMatchObject({ inputs: [{ file: "input.npy" }] });
});

test("typed text and files of lines replace each other, and a link holds only their tensors", async () => {
  const opened = await drop({ "m.onnx": textModel(), "tokenizer.json": TOKENIZER });
  const lined = await drop({ "secret.txt": "the cat\ncat\nmat" }, opened);
  expect(await preparedFor(lined.work)).toMatchObject({ samples: 3 });
  const { work } = (
    await changeMedia(lined.work, { text: "walrus\nthe cat" }, core)
  ).actions.reduce(update, lined);
  const snapshot = await shared(work);
  expect(JSON.stringify(snapshot)).not.toMatch(/secret|walrus|tokenizer/);
  const reopened = (await loadedFrom(snapshot, undefined)).work;
  expect(await preparedFor(reopened)).toMatchObject({ samples: 2, inputSource: "given" });
});

test("a picture that cannot be read changes nothing, and is named", async () => {
  const opened = await drop({ "m.onnx": echo([1, 3, 2, 2]), "photos/a.png": patternPng(3, 3) });
  const { work, complaints } = await drop({ "b.png": patternPng(9, 9).subarray(0, 60) }, opened);
  expect(work).toBe(opened.work);
  expect(complaints).toEqual([expect.stringMatching(/^b.png was not used: it cannot be read/)]);
});

test("a folder of samples beside a model's folder goes before that folder's own", async () => {
  const { work } = await drop({
    "m/model.onnx": echo([1, 3, 2, 2]),
    "m/input.npy": npy([1]),
    "photos/a.png": patternPng(3, 3),
    "photos/b.png": patternPng(4, 4),
  });
  expect(await preparedFor(work)).toMatchObject({ samples: 2, inputs: [{ file: "the pictures" }] });
});

test.each([
  [
    { "r/config.json": "{}", "r/model.safetensors": "", "r/tokenizer.json": TOKENIZER },
    "export the model",
  ],
  [{ "config.json": "{}", "model.safetensors": "" }, "export the model"],
  [{ "tokenizer.json": TOKENIZER }, "open.ulp takes no token ids"],
  [{ "empty/": "" }, "holds no model and no inputs"],
])("what is not for the open model leaves it alone: case %#", async (files, reason) => {
  const { work, complaints } = await drop(files);
  expect(work).toBe(start.work);
  expect(complaints).toEqual([expect.stringContaining(reason)]);
});

test("several arrays are the samples of one input", async () => {
  const { work } = await drop({
    "m.onnx": weightedSum([1, 3]),
    "a.npy": npy([1, 2, 3]),
    "b.npy": npy([4, 5, 6]),
  });
  expect(await preparedFor(work)).toMatchObject({ samples: 2 });
});

test("a link keeps the sizes that were chosen, and work that names none has 1", async () => {
  const { work } = await drop({ "m.onnx": echo([1, 3, "h", "w"]) });
  const shapeIn = async (any: Omit<Work, "id">) => (await preparedFor(any))?.inputs[0]?.shape;
  const snapshot = await shared(work);
  expect(await shapeIn(work)).toEqual([1, 3, 224, 224]);
  expect(await shapeIn((await loadedFrom(snapshot, undefined)).work)).toEqual([1, 3, 224, 224]);
  expect(
    await shapeIn((await loadedFrom({ ...snapshot, dimensions: { w: 2 } }, undefined)).work),
  ).toEqual([1, 3, 1, 2]);
  const { choosesSizes: _, ...storedByRelease } = work;
  expect(await shapeIn(storedByRelease)).toEqual([1, 3, 1, 1]);
});
