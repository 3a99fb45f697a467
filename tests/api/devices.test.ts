// `device=` and `promote=`. Sums are worked by hand, or put together here from simpler ones.
import { describe, expect, test } from "vitest";
import { blockLines } from "../../workspace/wording/devices.ts";
import { flat, type Nested, node, onnx, shapeOf, tensor } from "../fixtures/onnx.ts";
import { unevenMatrix } from "../fixtures/quantising.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const inputsOf = (...all: Nested[]) =>
  all.map((x) => engine.tensorFromDecimals("float32", shapeOf(x), flat(x).map(String)));

const product = (rows: number, terms: number, columns: number) =>
  onnx({
    inputs: { a: [rows, terms], b: [terms, columns] },
    nodes: [node("y = MatMul a b", { name: "product" })],
  });

function run(file: Uint8Array | string, plan: string, ...inputs: Nested[]): number[] {
  const { outputs } = accepted(engine.load(file).run({ inputs: inputsOf(...inputs), plan }));
  return numbersOf(engine.cast(outputs[0] ?? expect.unreachable(), "float64").tensor);
}

const dot = (plan: string, x: number[], y: number[]) =>
  run(
    product(1, x.length, 1),
    plan,
    [x],
    y.map((value) => [value]),
  )[0] ?? Number.NaN;

const planFile = (fields: object) => JSON.stringify({ format: "ulpscope.plan.v1", ...fields });

/** 2^24 - 2^24 + 1.75, of which a unit keeps what lies within so many bits of 2^24. */
const [X, Y] = [
  [4096, 4096, 1],
  [4096, -4096, 1.75],
];
const WORKED = inputsOf([X], [[4096], [-4096], [1.75]]);

/** 2,022.5 exactly. A script with exact fractions gave the H100's 1,800.625 and 2,021.625. */
const LONG = `x = tile([1.125, 0.1171875, 1.875, 0.40625], 1024)
y = tile([0.875, 0.9375, 0.171875, 1.375], 1024)
s = x @ y`;
const E4M3 = "float32,operands=e4m3";

describe("a plan with a device", () => {
  test.each([
    ["float32,operands=float16,device=v100", 0],
    ["bfloat16,compute=float32,device=a100", 1],
    ["float16,device=h100", 1.5],
    ["autocast-bfloat16,device=b200", 1.5],
    ["tf32-matmul,device=ada", 1],
    ["float16,compute=float32,weights=int16,scale=0.25,device=a100", 1],
  ])("%s gives %d", (plan, sum) => {
    expect(dot(plan, X, Y)).toBe(sum);
  });

  test("promotion gives a third answer", () => {
    expect(run(LONG, `${E4M3},device=h100`)).toEqual([1800.625]);
    expect(run(LONG, `${E4M3},device=h100,promote=128`)).toEqual([2021.625]);
    expect(run(LONG, `${E4M3},device=b200`)).toEqual([2022.5]);
  });

  test("a kept product, and one with a plan of its own, leave the device", () => {
    const plan = "bfloat16,compute=float32,device=a100";
    expect(dot(planFile({ plan, keep: ["product"] }), X, Y)).toBe(1.75);
    const nodes = [{ name: "product", plan: "float16,device=h100" }];
    expect(dot(planFile({ plan, nodes }), X, Y)).toBe(1.5);
  });

  test("reaches a convolution, and the products inside an attention", () => {
    const convolution = onnx({
      inputs: { x: [1, 3, 1] },
      initializers: { w: tensor([Y.map((value) => [value])]) },
      nodes: [node("y = Conv x w")],
    });
    const channels = [X.map((value) => [value])];
    expect(run(convolution, "bfloat16,compute=float32,device=a100", channels)).toEqual([1]);

    // The second key scores 0, so on a V100 the two values count alike.
    const attention = onnx({
      inputs: { q: [1, 1, 1, 3], k: [1, 1, 2, 3], v: [1, 1, 2, 1] },
      nodes: [node("y = Attention q k v", { attributes: { scale: { float: 1 } } })],
      opset: 23,
    });
    const inputs = [[[[X]]], [[[Y, [0, 0, 0]]]], [[[[1], [0]]]]];
    expect(run(attention, "float16,compute=float32,device=v100", ...inputs)).toEqual([0.5]);
    expect(run(attention, "float16,compute=float32", ...inputs)[0]).toBeGreaterThan(0.8);
  });

  test.each([
    ["bfloat16,device=v100", "device=v100 multiplies float16, but not bfloat16"],
    ["fp8,device=a100", "multiplies float16, bfloat16 or tf32, but not float8_e4m3fn"],
    ["float32,device=h100", "but not float32: add operands="],
    ["w8a8,device=h100", "but not uint8"],
    ["bfloat16,accumulate=float16,device=a100", "in float32, but not in float16"],
    ["fp8,device=h100,promote=48", "blocks of 32"],
    ["fp8,weights=e5m2,device=h100", "two operands of one format"],
    ["fp8,promote=128", "promote= needs device="],
    ["float16,device=h200", "v100, a100, ada, h100, b200, mi250x or mi300x"],
  ])("%s is an error", (plan, message) => {
    expect(() => engine.parsePlan(plan)).toThrow(message);
  });

  test("is refused where no product would use it", () => {
    const outcome = engine.load(LONG).run({ plan: "declared,device=h100" });
    expect(firstError(outcome).message).toContain("but not float32");
  });

  test("says if its row was never measured", () => {
    const plans = [`${E4M3},device=b200`, `${E4M3},device=h100,promote=128`];
    const [modelled, measured] = accepted(engine.load(LONG).compare({ plans })).plans;
    expect(modelled?.description).toContain("never measured");
    expect(modelled?.warnings).toMatchObject([{ code: "unmeasured-device" }]);
    expect(measured?.description).not.toContain("never measured");
    expect(measured?.warnings).toEqual([]);
  });

  test("each device's offers are plans in full", () => {
    const offers = engine.devices().flatMap(({ offers }) => offers);
    expect(offers).toHaveLength(23);
    for (const { plan } of offers) {
      expect(engine.parsePlan(plan).plan).toBe(plan);
    }
  });
});

describe("scaled operands", () => {
  const { fround } = Math;
  const [x = [], y = []] = unevenMatrix(2, 200).map((row) => row.map(fround));

  /** The unit's sum of the elements, times the product of the scales. */
  function scaledSum(device: string, first: number, last: number): number {
    const [a, b] = [x, y].map((all) => {
      const values = all.slice(first, last);
      const scale = fround(Math.max(...values.map(Math.abs)) / 448);
      return { scale, scaled: values.map((value) => fround(value / scale)) };
    });
    const sum = dot(`${E4M3},${device}`, a?.scaled ?? [], b?.scaled ?? []);
    return fround(sum * fround((a?.scale ?? 0) * (b?.scale ?? 0)));
  }

  test.each(["device=h100", "device=h100,promote=64"])(
    "with %s, scales follow the sum",
    (device) => {
      expect(dot(`${E4M3},scale=tensor,${device}`, x, y)).toBe(scaledSum(device, 0, 200));
      expect(dot(`${E4M3},scale=channel,${device}`, x, y)).toBe(scaledSum(device, 0, 200));
      expect(dot(`${E4M3},scale=group:128,${device}`, x, y)).toBe(
        fround(scaledSum(device, 0, 128) + scaledSum(device, 128, 200)),
      );
    },
  );

  const images = (count: number, channels: number, side: number) =>
    Array.from({ length: count }, (_, image) =>
      Array.from({ length: channels }, (_, channel) =>
        unevenMatrix(side, side).map((row) =>
          row.map((value) => Math.sin(value + image + channel) * 2 ** (channel % 5)),
        ),
      ),
    );
  const convolution = (group: number) =>
    onnx({
      inputs: { x: [2, 12, 3, 3] },
      initializers: { w: tensor(images(4, 12 / group, 2)) },
      nodes: [node("y = Conv x w", { attributes: { group, pads: [1, 0, 0, 1] } })],
    });
  const batched = onnx({
    inputs: { x: [2, 12, 3, 3] },
    initializers: { w: tensor(unevenMatrix(3, 5)) },
    nodes: [
      node("h = MatMul x w"),
      node("y = Einsum h x", { attributes: { equation: "bcij,bcik->bjk" } }),
    ],
  });

  // A B200 loses next to nothing, so a scale in the wrong place is all that could show.
  test.each(["tensor", "channel", "group:4", "group:5", "tile:2", "0.25"])(
    "scale=%s gives what scaling back first gives",
    (scale) => {
      for (const file of [convolution(1), convolution(2), batched]) {
        const plan = `${E4M3},scale=${scale},saturate`;
        const expected = run(file, plan, images(2, 12, 3));
        const found = run(file, `${plan},device=b200`, images(2, 12, 3));
        const errors = found.map((value, place) => Math.abs(value - (expected[place] ?? 0)));
        expect(Math.max(...errors)).toBeLessThan(1e-5 * Math.max(...expected.map(Math.abs)));
      }
    },
  );

  test("each sample has its own scale", () => {
    const weights = { w: tensor(unevenMatrix(200, 2)) };
    const file = onnx({
      inputs: { x: [1, 200] },
      initializers: weights,
      nodes: [node("y = MatMul x w")],
    });
    const small = y.map((value) => value / 77);
    const each = [x, small].flatMap((sample) => run(file, "fp8,device=h100", [sample]));
    expect(run(file, "fp8,device=h100", [x, small])).toEqual(each);
  });
});

describe("saving", () => {
  test.each([`${E4M3},device=h100`, "fp8,scale=group:256,products=all,device=h100,promote=128"])(
    "an artifact keeps %s",
    (plan) => {
      const { text } = accepted(engine.load(LONG).convert({ plan, to: "artifact" }));
      expect(run(text, "declared")).toEqual(run(LONG, plan));
      expect(run(text, "declared")).not.toEqual([2022.5]);
    },
  );

  test("StableHLO and ONNX cannot", () => {
    const plan = "float16,compute=float32,device=a100";
    const model = engine.load(product(1, 3, 1));
    expect(firstError(model.convert({ plan, to: "stablehlo" })).message).toContain("device=a100");
    expect(firstError(model.exportOnnx({ plan })).message).toContain("device=a100");
  });
});

test("an explanation lines up the terms of a block", () => {
  const plan = "float32,operands=float16,device=a100";
  const explained = engine.load(product(1, 3, 1)).explain("product", 0, { inputs: WORKED, plan });
  const { block, steps } = accepted(explained);
  expect(steps.at(-1)).toMatchObject({ operation: "block", rounding: { exact: "1.75" } });
  expect(block?.loss).toBe(-0.75);
  const lines = blockLines(block ?? expect.unreachable());
  expect(lines.map(({ sign, kept, cut }) => `${sign}${kept}|${cut}`.trimEnd()).slice(1, 4)).toEqual(
    [` 1${" ".repeat(24)}|`, `-1${" ".repeat(24)}|`, ` ${" ".repeat(24)}1|11`],
  );
});

describe("the cause", () => {
  test("can be the accumulator, whose fix is promotion", () => {
    const plans = [`${E4M3},device=h100`];
    const model = engine.load(LONG);
    const { cause } = accepted(model.compare({ plans, maxError: 0.01 })).plans[0] ?? {};
    expect(cause).toMatchObject({ kind: "accumulator", name: "s" });
    expect(cause?.errorIfSpared).toBeCloseTo(0.875 / 2022.5, 8);
    expect(run(LONG, cause?.promoted?.plan ?? "")).toEqual([2021.625]);
  });

  test("is still an overflow where that is the harm", () => {
    const formula = "x = full(256, 1e5)\ny = full(256, 1e-3)\ns = x @ y";
    const plans = ["float32,operands=float16,device=h100"];
    const { cause } = accepted(engine.load(formula).compare({ plans })).plans[0] ?? {};
    expect(cause).toMatchObject({ kind: "overflow", name: "s" });
  });
});

describe("observed outputs", () => {
  const model = engine.load(product(6, 300, 5));
  const inputs = inputsOf(unevenMatrix(6, 300), unevenMatrix(300, 5));
  const match = (observed: typeof inputs) =>
    accepted(model.study({ inputs }).matchSums({ observed }));
  const outputsOf = (plan: string) => [...accepted(model.run({ inputs, plan })).outputs];

  test.each([
    ["float32,operands=float16,device=h100", "H100 or B200"],
    ["float32,operands=bfloat16,device=mi300x", "MI300X"],
    [`${E4M3},device=h100,promote=128`, "H100 promoted every 128"],
    ["float32,order=blocks:32", "sums in blocks of 32"],
  ])("of %s are known for what they are", (plan, names) => {
    expect(match(outputsOf(plan)).message).toBe(`They match ${names}, bit for bit in 30 values.`);
  });

  test("of an order that is not tried get a best match, and noise gets none", () => {
    expect(match(outputsOf("float32,order=blocks:7")).message).toContain("the best is");
    expect(match(inputsOf(unevenMatrix(6, 5))).matches).toEqual([]);
  });
});
