import { expect, test } from "vitest";
import { loadTokenizer } from "../../workspace/media/index.ts";
import { ids, TOKENIZER } from "../fixtures/media.ts";
import { TYPES } from "../fixtures/onnx.ts";
import { make, refusalOf } from "./support.ts";

const tokenizer = { "tokenizer.json": TOKENIZER };
const BERT = {
  input_ids: ids("b", "s"),
  attention_mask: ids("b", "s"),
  token_type_ids: ids("b", "s"),
};

test("each line is a sample, padded under its mask", async () => {
  const made = await make({ ...BERT, position_ids: ids("b", "s") }, tokenizer, {
    text: ["The cats sat.", "dog"],
  });
  expect(made).toMatchObject({ samples: 2, inputSource: "given" });
  expect(made.values).toEqual({
    input_ids: [[[2, 4, 5, 7, 6, 10, 3]], [[2, 1, 3, 0, 0, 0, 0]]],
    attention_mask: [[[1, 1, 1, 1, 1, 1, 1]], [[1, 1, 1, 0, 0, 0, 0]]],
    token_type_ids: [[[0, 0, 0, 0, 0, 0, 0]], [[0, 0, 0, 0, 0, 0, 0]]],
    position_ids: [[0, 1, 2, 3, 4, 5, 6]],
    "ulpscope.padding": [
      [0, 0, 0, 0, 0, 0, 0],
      [0, 0, 0, 1, 1, 1, 1],
    ],
  });
});

test.each([
  ["LF", Buffer.from("the cat\nmat\n")],
  ["CRLF, a mark and empty lines", Buffer.from("\ufeffthe cat\r\n\r\n \r\nmat")],
  ["CR", Buffer.from("the cat\rmat\r")],
  ["UTF-16", Buffer.from("\ufeffthe cat\r\nmat\r\n", "utf16le")],
])("a file of lines is read with %s", async (_, bytes) => {
  const { values } = await make({ x: ids(1, "s") }, { ...tokenizer, "Lines.TXT": bytes });
  expect(values.x).toEqual([
    [2, 4, 5, 3],
    [2, 9, 3, 0],
  ]);
});

test("a tab parts a pair, for a model with token types", async () => {
  const { values } = await make(BERT, tokenizer, { text: ["the cat\tmat"] });
  expect(values).toMatchObject({
    input_ids: [[2, 4, 5, 3, 9, 3]],
    token_type_ids: [[0, 0, 0, 0, 1, 1]],
  });
});

test.each([
  ["the model's fixed length", ids(1, 4), {}, {}],
  ["a set dimension", ids(1, "s"), {}, { s: 4 }],
  ["the tokenizer's limit", ids(1, "s"), { "tokenizer_config.json": { model_max_length: 4 } }, {}],
  [
    "the model's positions",
    ids(1, "s"),
    { "config.json": '{"n_positions": 4, "top": Infinity}' },
    {},
  ],
])(
  "text is cut to %s, keeps its last token, and that is said",
  async (_, x, configs, dimensions) => {
    const made = await make(
      { x },
      { ...tokenizer, ...configs },
      { text: ["the cat sat on"], dimensions },
    );
    expect(made.values).toEqual({ x: [[2, 4, 5, 3]] });
    expect(made.said).toMatch(/^warning: the text has 6 tokens, and is cut to the 4 tokens/);
  },
);

test("lines repeat to fill a fixed batch", async () => {
  const made = await make({ x: ids(2, 3) }, tokenizer, { text: ["the", "cat", "sat"] });
  expect(made.values.x).toEqual([
    [
      [2, 4, 3],
      [2, 5, 3],
    ],
    [
      [2, 6, 3],
      [2, 4, 3],
    ],
  ]);
});

test("a decoder starts from its start token and an empty cache", async () => {
  const inputs = {
    input_ids: ids("b", "s"),
    attention_mask: ids("b", "past + s"),
    decoder_input_ids: ids("b", "t"),
    "past_key_values.0.key": ["b", 2, "past", 4],
    "past_key_values.0.value": ["b", "heads", "past", "width"],
    use_cache_branch: { type: TYPES.bool, shape: [1] },
  };
  const config = { decoder_start_token_id: 9, num_attention_heads: 2, hidden_size: 8 };
  const made = await make(inputs, { ...tokenizer, "config.json": config }, { text: ["cat"] });
  expect(made).toMatchObject({
    inputSource: "given",
    values: { attention_mask: [[1, 1, 1]], decoder_input_ids: [[9]], use_cache_branch: [0] },
    shapes: { "past_key_values.0.key": [1, 2, 0, 4], "past_key_values.0.value": [1, 2, 0, 4] },
  });
});

test("nothing in a cache of fixed size is attended to", async () => {
  const inputs = { input_ids: ids(1, 3), attention_mask: ids(1, 5), past_key: [1, 1, 2, 1] };
  expect((await make(inputs, tokenizer, { text: ["cat"] })).values).toMatchObject({
    attention_mask: [[0, 0, 1, 1, 1]],
    past_key: [[[[0], [0]]]],
  });
});

test("with no text, a sample sentence stands in, and that is said", async () => {
  const made = await make(BERT, tokenizer);
  expect(made.inputSource).toBe("given");
  expect(made.diagnostics).toMatchObject([
    { code: "sample-text", message: expect.stringContaining(made.sampleText ?? "?") },
  ]);
  expect((await make(BERT, tokenizer, { sampleText: false })).inputs).toEqual([]);
});

test.each([
  [{}, "cat", { code: "missing-file" }],
  [{ "tokenizer.json": "{" }, "cat", { code: "damaged-file", file: "tokenizer.json" }],
  [{ "tokenizer.json": "{}" }, "cat", { code: "damaged-file", file: "tokenizer.json" }],
  [{ ...tokenizer, "a.txt": Buffer.from("café au lait", "latin1") }, "cat", { file: "a.txt" }],
  [tokenizer, " ", { message: "the text gives no tokens" }],
  [tokenizer, "cat\n".repeat(10_001), { code: "limit-exceeded" }],
])("what cannot be used is refused with its cause: case %#", async (files, text, fault) => {
  expect(await refusalOf(BERT, files, { text: [text] })).toMatchObject(fault);
});

test("ids turn back into text", async () => {
  const { decode } = await loadTokenizer([
    { path: "tokenizer.json", bytes: new Blob([TOKENIZER]) },
  ]);
  expect(decode([4, 5, 7])).toBe("the cats");
});
