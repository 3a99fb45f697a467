// The models that the benchmark makes for itself.
import type { Tensor } from "../../wasm/api/types.ts";
import { ints, message, type Node, node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";

/** The same on every run. Four uniform draws add up to something close enough to normal. */
export function normalValues(count: number, deviation: number, seed = 1): Float32Array {
  let state = seed;
  function uniform() {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32 - 0.5;
  }
  const draw = () => (uniform() + uniform() + uniform() + uniform()) * Math.sqrt(3) * deviation;
  return new Float32Array(count).map(draw);
}

export function float32Tensor(shape: readonly number[], values: Float32Array): Tensor {
  return { dtype: "float32", shape, data: new Uint8Array(values.buffer) };
}

export function weights(shape: readonly number[], deviation: number, seed: number, mean = 0) {
  const count = shape.reduce((product, extent) => product * extent, 1);
  const values = normalValues(count, deviation, seed).map((value) => value + mean);
  const bytes = new Uint8Array(values.buffer);
  return message(...shape.map((extent) => [1, extent] as const), [2, TYPES.float], [9, bytes]);
}

/** Both operands are inputs, so that neither side can arrange one beforehand. */
export function product(size: number): Buffer {
  const shape = [size, size];
  return onnx({ inputs: { a: shape, b: shape }, nodes: [node("y = MatMul a b")] });
}

/** One block of GPT-2 small on 128 tokens, with the operators that PyTorch exports it as. */
export function transformerBlock(): Buffer {
  const [tokens, width, heads] = [128, 768, 12];
  const initializers: Record<string, Buffer> = {
    split: ints([tokens, heads, width / heads]),
    joined: ints([tokens, width]),
    scale: tensor(1 / Math.sqrt(width / heads)),
    mask: tensor(
      Array.from({ length: tokens }, (_, row) =>
        Array.from({ length: tokens }, (_, column) => (column > row ? -10000 : 0)),
      ),
    ),
    cubic: tensor(0.044715),
    root: tensor(Math.sqrt(2 / Math.PI)),
    half: tensor(0.5),
    one: tensor(1),
    three: tensor(3),
  };
  function stored(name: string, shape: readonly number[], deviation: number): string {
    initializers[name] = weights(shape, deviation, Object.keys(initializers).length);
    return name;
  }
  function linear(name: string, input: string, from: number, to: number): Node {
    const weight = stored(`${name}.weight`, [from, to], 0.02);
    return node(`${name} = Gemm ${input} ${weight} ${stored(`${name}.bias`, [to], 0.02)}`);
  }
  function normalised(name: string, input: string): Node {
    const [gain, bias] = [stored(`${name}.gain`, [width], 1), stored(`${name}.bias`, [width], 0.1)];
    return node(`${name} = LayerNormalization ${input} ${gain} ${bias}`);
  }
  const byHeads = (name: string, perm: readonly number[]) => [
    node(`${name}_split = Reshape ${name} split`),
    node(`${name}_heads = Transpose ${name}_split`, { attributes: { perm } }),
  ];
  const nodes = [
    normalised("norm1", "x"),
    linear("qkv", "norm1", width, 3 * width),
    node("q k v = Split qkv", { attributes: { axis: 1, num_outputs: 3 } }),
    ...byHeads("q", [1, 0, 2]),
    ...byHeads("k", [1, 2, 0]),
    ...byHeads("v", [1, 0, 2]),
    node("scores = MatMul q_heads k_heads"),
    node("scaled = Mul scores scale"),
    node("masked = Add scaled mask"),
    node("attention = Softmax masked"),
    node("mixed = MatMul attention v_heads"),
    node("by_tokens = Transpose mixed", { attributes: { perm: [1, 0, 2] } }),
    node("context = Reshape by_tokens joined"),
    linear("projected", "context", width, width),
    node("residual = Add x projected"),
    normalised("norm2", "residual"),
    linear("hidden", "norm2", width, 4 * width),
    node("cube = Pow hidden three"),
    node("small = Mul cube cubic"),
    node("sum = Add hidden small"),
    node("inner = Mul sum root"),
    node("tanh = Tanh inner"),
    node("gate = Add tanh one"),
    node("halved = Mul hidden half"),
    node("gelu = Mul halved gate"),
    linear("output", "gelu", 4 * width, width),
    node("y = Add residual output"),
  ];
  return onnx({ inputs: { x: [tokens, width] }, initializers, nodes, opset: 20 });
}

/** Layers of a product and a tanh, on one row of this width. */
export function layers(count: number, width: number): Buffer {
  const places = Array.from({ length: count }, (_, place) => place);
  const matrix = (place: number) => weights([width, width], width ** -0.5, place);
  return onnx({
    inputs: { x0: [1, width] },
    initializers: Object.fromEntries(places.map((place) => [`w${place}`, matrix(place)])),
    nodes: places.flatMap((place) => [
      node(`h${place} = MatMul x${place} w${place}`),
      node(`x${place + 1} = Tanh h${place}`),
    ]),
  });
}
