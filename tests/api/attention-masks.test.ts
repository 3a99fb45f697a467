import { describe, expect, test } from "vitest";
import { divergence, mean, scattered, softmax } from "../fixtures/measures.ts";
import { node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine } from "./results.ts";

// Token 0 is the padding. Its logits are exact in any format, so it waters a divergence down.
const TABLE = [[0, 0, 0, 0, 0], ...scattered(6, 5, 8).map((row) => row.map(Math.fround))];

/** None of the table's numbers is a tie. */
function inBfloat16(value: number) {
  const step = 2 ** (Math.floor(Math.log2(Math.abs(value) || 1)) - 7);
  return Math.round(value / step) * step;
}

function expectedKl(tokens: number[]) {
  const rows = tokens.map((id) => TABLE[id] ?? []);
  return mean(rows.map((row) => divergence(softmax(row), softmax(row.map(inBfloat16)))));
}

/** A model that looks up the logits of the ids in one of its inputs. */
function klOf(given: Record<string, number[][]>, ids: string, isOpen: boolean) {
  const names = Object.keys(given).filter((name) => name !== "ulpscope.padding");
  const typeOf = (name: string) => {
    const length = name.startsWith("decoder") ? "decoded" : "length";
    const rows = given[name] ?? [];
    return { type: TYPES.int64, shape: [rows.length, isOpen ? length : (rows[0]?.length ?? 0)] };
  };
  const bytes = onnx({
    inputs: Object.fromEntries(names.map((name) => [name, typeOf(name)])),
    initializers: { table: tensor(TABLE) },
    nodes: [node(`logits = Gather table ${ids}`)],
  });
  const inputs = [file("in.json", JSON.stringify(given))];
  return accepted(engine.load(bytes).compare({ inputs, plans: ["bfloat16"] })).plans[0]?.outputs[0]
    ?.kl;
}

const maskOf = (lines: number[][]) => lines.map((line) => line.map(Math.sign));

describe.each([
  ["an open", true],
  ["a fixed", false],
])("with %s length, padding does not water down the divergence", (_, isOpen) => {
  test.each([
    ["at the end", [[1, 2, 0, 0, 0, 0]]],
    ["at the start", [[0, 0, 0, 0, 1, 2]]],
    ["in the middle", [[1, 0, 0, 0, 0, 2]]],
    [
      "of a batch",
      [
        [0, 0, 0, 4],
        [0, 3, 2, 1],
      ],
    ],
  ])("%s", (_, lines) => {
    const wanted = expect.closeTo(expectedKl(lines.flat().filter(Boolean)), 12);
    const padding = maskOf(lines).map((line) => line.map((mark) => 1 - mark));
    for (const name of ["attention_mask", "input_mask:0"]) {
      expect(klOf({ input_ids: lines, [name]: maskOf(lines) }, "input_ids", isOpen)).toEqual(
        wanted,
      );
    }
    expect(klOf({ input_ids: lines, "ulpscope.padding": padding }, "input_ids", isOpen)).toEqual(
      wanted,
    );
  });

  const encoder = { input_ids: [[5, 0, 0, 0]], attention_mask: [[1, 0, 0, 0]] };

  test("a decoder goes by its own mask, and an encoder by its own", () => {
    const lines = [[0, 1, 2, 3]];
    const given = { ...encoder, decoder_input_ids: lines, decoder_attention_mask: maskOf(lines) };
    expect(klOf(given, "decoder_input_ids", isOpen)).toBeCloseTo(expectedKl([1, 2, 3]), 12);
    expect(klOf(given, "input_ids", isOpen)).toBeCloseTo(expectedKl([5]), 12);
  });

  test("a decoder with no mask is padded with the encoder's token, which may also start it", () => {
    const given = { ...encoder, decoder_input_ids: [[0, 1, 0, 0]] };
    expect(klOf(given, "decoder_input_ids", isOpen)).toBeCloseTo(expectedKl([0, 1]), 12);
  });

  test("the encoder's mask hides nothing of a decoder that is exported alone", () => {
    const given = { input_ids: [[1, 2, 3, 4]], encoder_attention_mask: [[1, 0, 0, 0]] };
    expect(klOf(given, "input_ids", isOpen)).toBeCloseTo(expectedKl([1, 2, 3, 4]), 12);
  });

  test("a mask of something else hides nothing", () => {
    const given = { input_ids: [[1, 2, 3, 4]], global_attention_mask: [[1, 0, 0, 0]] };
    expect(klOf(given, "input_ids", isOpen)).toBeCloseTo(expectedKl([1, 2, 3, 4]), 12);
  });
});
