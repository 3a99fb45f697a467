import { expect, test } from "vitest";
import { formOf } from "../../web/outputs/forms.ts";
import { type Plane, paintPlanes, wavesOf } from "../../web/workers/rendering.ts";
import { changedRows, classNamesIn, guessesIn } from "../../web/workers/topClasses.ts";
import { engine } from "../api/results.ts";

function vector(...numbers: number[]) {
  const data = new Uint8Array(Float64Array.from(numbers).buffer);
  return { dtype: "float64", shape: [numbers.length], data } as const;
}

const TWO_PIXELS = { width: 2, height: 1, isChannelsLast: false };

test.each([
  ["picture", [2, 3, 16, 32], { size: 1536, plane: { width: 32, channels: 3 } }],
  ["picture", [2, 16, 32, 3], { size: 1536, plane: { width: 32, isChannelsLast: true } }],
  ["picture", [1, 16, 32], { size: 512, plane: { height: 16, channels: 1 } }],
  ["scores", [1, 21, 16, 32], { plane: { content: "scores", channels: 21 } }],
  ["scores", [4, 1000, 1, 1], { as: "classes", size: 1000 }],
  ["classes", [1, 16, 32], { plane: { content: "classes", channels: 1 } }],
  ["sound", [1, 1, 2048, 1], { as: "sound", size: 2048 }],
] as const)("%s of shape %j are shown as %j", (kind, shape, form) => {
  expect(formOf(kind, shape)).toMatchObject(form);
});

test("token numbers and embeddings stay numbers", () => {
  expect([formOf("classes", [8, 128]), formOf("embeddings", [1, 16, 32])]).toEqual([null, null]);
});

test("a picture is drawn on the reference's scale, and a lost pixel is marked", () => {
  const plane: Plane = { ...TWO_PIXELS, content: "picture", channels: 3 };
  const reference = vector(0, 5, 1, 5, 2, 5);
  const painted = paintPlanes(engine, vector(1, 5, 1, Number.NaN, 2, 5), reference, plane);
  expect([...painted.reference]).toEqual([0, 51, 102, 255, 255, 255, 255, 255]);
  expect([...painted.value]).toEqual([51, 51, 102, 255, 255, 0, 255, 255]);
  expect(painted).toMatchObject({ largest: 1 / 5, changed: 1 });
});

test("a mask differs only where the likeliest class does", () => {
  const plane: Plane = { ...TWO_PIXELS, content: "scores", channels: 2 };
  const painted = paintPlanes(engine, vector(9, 1, 0, 2), vector(1, 3, 0, 2), plane);
  expect([...painted.difference]).toEqual([0, 0, 0, 255, 255, 255, 0, 255]);
  expect(painted.changed).toBe(1);
});

test("a wave is silent where it is not finite", () => {
  const { value, difference } = wavesOf(engine, vector(0.5, Infinity), vector(0.25, -1));
  expect([...value.samples]).toEqual([0.5, 0]);
  expect(difference.envelope).toEqual([
    [0.25, 0.25],
    [Number.NaN, Number.NaN],
  ]);
});

test("logits go through a softmax, and probabilities do not", () => {
  const [ofLogits, ofNaN] = guessesIn(engine, [vector(0, Math.log(3)), vector(0, Number.NaN)]);
  expect(ofLogits?.[0]).toEqual({ index: 1, probability: expect.closeTo(0.75) });
  expect(ofNaN).toEqual([]);
  const [, rounded] = guessesIn(engine, [vector(0.9, 0.1), vector(0.875, 0.1)]);
  expect(rounded?.[0]).toEqual({ index: 0, probability: 0.875 });
  expect(changedRows(engine, vector(0, 1, 0, 1), vector(0, 2, 2, 0), 2)).toEqual([1]);
});

test("classes are named by a config that has their names, and by no other", async () => {
  expect(await classNamesIn(new Blob(['{"id2label": {"0": "cat"}}']))).toEqual({ 0: "cat" });
  expect(await classNamesIn(new Blob(["{"]))).toEqual({});
});
