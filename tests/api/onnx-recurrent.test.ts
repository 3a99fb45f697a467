// What plans do inside a recurrent node. Its values are judged in onnx-runtime.test.ts.
import { expect, test } from "vitest";
import { type Graph, type Nested, node, onnx, tensor } from "../fixtures/onnx.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine, numbersOf } from "./results.ts";

/** h = x·w + h·r, where nothing is negative. */
function linear(steps: number, w: number, r: number, more: Graph["initializers"] = {}) {
  const attributes = { hidden_size: 1, activations: { strings: ["Relu"] } };
  const text = "h0" in more ? "all last = RNN x w r   h0" : "all last = RNN x w r";
  return engine.load(
    onnx({
      inputs: { x: [steps, 1, 1] },
      initializers: { w: tensor([[[w]]]), r: tensor([[[r]]]), ...more },
      nodes: [node(text, { name: "rnn", attributes })],
      outputs: ["last"],
    }),
  );
}

const series = (steps: number, value: number) => {
  const values: Nested = Array.from({ length: steps }, () => [[value]]);
  return [file("x.json", JSON.stringify(values))];
};

test("its state stays in the working format, as in any one node", () => {
  const last = (plan: string, keep: string[] = []) =>
    numbersOf(accepted(linear(300, 1, 1).run({ inputs: series(300, 1), plan, keep })).outputs[0]);
  expect(last("bfloat16")).toEqual([256]);
  expect(last("bfloat16,compute=float32")).toEqual([300]);
  expect(last("bfloat16", ["rnn"])).toEqual([300]);
});

test("weights= reaches both matrices, and neither the inputs nor a stored state", () => {
  // e5m2 rounds 1.0625 to 1.
  const model = linear(2, 1.0625, 1.0625, { h0: tensor([[[1.0625]]]) });
  const last = (plan: string) =>
    numbersOf(accepted(model.run({ inputs: series(2, 1.0625), plan })).outputs[0]);
  expect(last("float32,weights=e5m2")).toEqual([3 * 1.0625]);
  expect(last("float32,operands=e5m2")).toEqual([3]);
});

test("its weights are quantised once, however many steps there are", () => {
  const quantisers = (steps: number) => {
    const options = { plan: "bf16,compute=f32,weights=e5m2", to: "artifact" } as const;
    return accepted(linear(steps, 2, 3).convert(options)).text.match(/ulpscope\.quantize/g)?.length;
  };
  expect([quantisers(1), quantisers(9)]).toEqual([2, 2]);
});

test("an overflow inside it is named with its iteration", () => {
  const { plans } = accepted(
    linear(8, 1, 10).compare({ inputs: series(8, 1), plans: ["float16"] }),
  );
  // The state is 1, 11, ..., 11111, and then too large.
  expect(plans[0]?.cause).toMatchObject({ name: "rnn", iterations: [{ loop: "rnn", number: 5 }] });
});
