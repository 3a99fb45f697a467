import type { Engine, NamedTensor } from "../../wasm/api/types.ts";
import { peerRun } from "./peer.ts";
import { type Row, speedRow, timeRow } from "./rows.ts";
import { accepted } from "./runs.ts";
import { race } from "./timing.ts";
import { float32Tensor, normalValues, product } from "./workloads.ts";

/** With the least share of the peer's float32 speed. */
const PLANS = {
  float32: 0.8,
  "float16,compute=float32": 0.7,
  float64: 0.35,
  float16: 0.15,
  bfloat16: 0.15,
  e4m3: 0.2,
  e6m9: 0.15,
};

/** By the size of the product. These have kernels of their own, and the slowest get the smaller. */
const OTHER_PLANS = new Map<number, Record<string, number>>([
  [256, { "float16,round=zero": 0.02, "float16,round=stochastic": 0.007 }],
  [1024, { "float16,compute=float32,device=h100": 0.1, "fp8,device=h100,promote=128": 0.1 }],
]);

const SPECIALS = [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

/** Whether each element of a square operand is spoilt. An overflow often spoils whole rows. */
const SPOILAGE = {
  scattered: (noise: number) => noise > 0,
  "by rows": (_noise: number, row: number) => row % 2 === 0,
};
type Spoils = (noise: number, row: number) => boolean;

function operands(size: number, spoils: Spoils = () => false): NamedTensor[] {
  return ["a", "b"].map((name, place) => {
    const noise = normalValues(size * size, 1, place + 10);
    const values = normalValues(size * size, 1, place).map((value, index) => {
      const line = place === 0 ? Math.floor(index / size) : index % size;
      return spoils(noise[index] ?? 0, line) ? (SPECIALS[index % SPECIALS.length] ?? 0) : value;
    });
    return { ...float32Tensor([size, size], values), name };
  });
}

export async function* products(engine: Engine): AsyncGenerator<Row> {
  for (const [size, others] of OTHER_PLANS) {
    const file = product(size);
    const model = engine.load(file);
    const inputs = operands(size);
    const theirs = await peerRun(file, inputs);
    for (const [plan, least] of Object.entries({ ...PLANS, ...others })) {
      const times = await race(() => accepted(model.run({ inputs, plan })), theirs);
      yield speedRow(`${size}³ product, \`${plan}\``, ...times, least);
    }
  }
}

/** Of the two kinds of spoilage, the slower counts. */
export async function* spoiltProducts(engine: Engine): AsyncGenerator<Row> {
  const size = 256;
  const model = engine.load(product(size));
  const spoilt = Object.values(SPOILAGE).map((spoils) => operands(size, spoils));
  for (const plan of Object.keys(PLANS)) {
    const run = (inputs: NamedTensor[]) => () => accepted(model.run({ inputs, plan }));
    const [ordinary, ...others] = await race(run(operands(size)), ...spoilt.map(run));
    const work = `${size}³ product, \`${plan}\`, half NaN or infinite / ordinary`;
    yield timeRow(work, Math.max(...others), ordinary, 4);
  }
}
