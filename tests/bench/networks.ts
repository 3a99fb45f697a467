// The models on which whole jobs are timed.
import { type Node, node, onnx } from "../fixtures/onnx.ts";
import { weights } from "./workloads.ts";

/** Gives each weight a seed of its own. */
class Store {
  readonly initializers: Record<string, Buffer> = {};
  #count = 0;

  add(name: string, shape: readonly number[], deviation: number, mean = 0): string {
    this.#count += 1;
    this.initializers[name] = weights(shape, deviation, this.#count, mean);
    return name;
  }
}

function repeated(count: number, nodesOf: (place: number) => Node[]): Node[] {
  return Array.from({ length: count }, (_, place) => nodesOf(place)).flat();
}

/** The feed-forward halves of a transformer's blocks. A string leaves the rows open. */
export function feedForward(blocks: number, width: number, rows: number | string): Buffer {
  const store = new Store();
  const nodes = repeated(blocks, (at) => {
    const gain = store.add(`gain${at}`, [width], 0.02, 1);
    const bias = store.add(`bias${at}`, [width], 0.02);
    const up = store.add(`up${at}`, [width, 4 * width], 0.02);
    const down = store.add(`down${at}`, [4 * width, width], 0.02);
    return [
      node(`norm${at} = LayerNormalization x${at} ${gain} ${bias}`),
      node(`wide${at} = MatMul norm${at} ${up}`),
      node(`gelu${at} = Gelu wide${at}`),
      node(`narrow${at} = MatMul gelu${at} ${down}`),
      node(`x${at + 1} = Add x${at} narrow${at}`),
    ];
  });
  const { initializers } = store;
  return onnx({ inputs: { x0: [rows, width] }, initializers, nodes, opset: 20 });
}

/**
 * Convolutions and ReLUs on a picture of 96 by 96. The middle one is so loud that it overflows
 * float16, and the next takes that back.
 */
export function loudConvolutions(): Buffer {
  const [layers, channels] = [12, 24];
  const gains: Record<number, number> = { 5: 1e5, 6: 1e-5 };
  const store = new Store();
  const nodes = repeated(layers, (at) => {
    const deviation = Math.sqrt(2 / (9 * channels)) * (gains[at] ?? 1);
    const filters = store.add(`filters${at}`, [channels, channels, 3, 3], deviation);
    return [
      node(`sum${at} = Conv x${at} ${filters}`, { attributes: { pads: [1, 1, 1, 1] } }),
      node(`x${at + 1} = Relu sum${at}`),
    ];
  });
  return onnx({ inputs: { x0: [1, channels, 96, 96] }, initializers: store.initializers, nodes });
}
