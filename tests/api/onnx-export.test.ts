// A plan written into an ONNX file. Export confirms its bits on a random sample, so these tests give
// other inputs, look into the file, and ask ONNX Runtime.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createEngine, type Model, type OnnxOptions } from "../../wasm/api/index.ts";
import {
  contentsOf,
  type Floats,
  graphOf,
  messagesIn,
  operatorsOf,
  peerOutput,
} from "../fixtures/exported.ts";
import {
  floatBytes,
  type Graph,
  ints,
  message,
  type Node,
  node,
  onnx,
  TYPES,
  tensor,
} from "../fixtures/onnx.ts";
import { BOOL, branch, call, loop } from "../fixtures/onnx-flow.ts";
import { Draws, INT4 } from "../fixtures/peer.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const HALF = "float16,compute=float32";
const BFLOAT16 = 16;
const FLOAT8 = 17;
const draws = new Draws(19);

const planOf = (plan: string, more: object) =>
  JSON.stringify({ format: "ulpscope.plan.v1", plan, ...more });

function random(...shape: number[]): Floats {
  const length = shape.reduce((count, extent) => count * extent, 1);
  return { shape, values: Array.from({ length }, () => draws.real(-2, 2)) };
}

function exported(model: Model, options: OnnxOptions): Uint8Array {
  return accepted(model.exportOnnx(options)).files[0]?.bytes as Uint8Array;
}

function outputOf(model: Model, { shape, values }: Floats, options: OnnxOptions = {}): number[] {
  const inputs = [{ dtype: "float32" as const, shape, data: floatBytes(values) }];
  const [y] = accepted(model.run({ ...options, inputs })).outputs;
  return numbersOf(y && engine.cast(y, "float64").tensor);
}

function distance(found: readonly number[], expected: readonly number[]): number {
  expect(found).toHaveLength(expected.length);
  const differences = expected.map((value, place) => value - (found[place] ?? Number.NaN));
  return Math.hypot(...differences) / Math.hypot(...expected);
}

/** The file gives the plan's bits on each sample, and ONNX Runtime comes within `tolerance`. */
async function carried(
  graph: Graph,
  options: OnnxOptions,
  samples: readonly Floats[],
  tolerance: number | null = 3e-3,
): Promise<Uint8Array> {
  const model = engine.load(onnx(graph));
  const file = exported(model, options);
  for (const x of samples) {
    const expected = outputOf(model, x, options);
    expect(outputOf(engine.load(file), x)).toEqual(expected);
    if (tolerance !== null) {
      expect(distance(await peerOutput(file, { x }), expected)).toBeLessThan(tolerance);
    }
  }
  return file;
}

const named = (text: string, attributes: Node["attributes"] = {}) =>
  node(text, { name: `/${text.split(" ")[0]}`, attributes });

/** Its attributes all become operands or change their meaning in later opsets. */
const NETWORK: Graph = {
  opset: 10,
  inputs: { x: ["batch", 5, 3, 3] },
  initializers: {
    filters: draws.floats([6, 5, 2, 2]),
    w: draws.floats([24, 33]),
    v: draws.floats([7, 33]),
    b: draws.floats([7]),
  },
  nodes: [
    named("image = Conv x filters"),
    named("clipped = Clip image", { min: { float: -0.7 }, max: { float: 6 } }),
    named("shares = Softmax clipped", { axis: 2 }),
    named("flat = Flatten shares"),
    named("rows = Unsqueeze flat", { axes: [1] }),
    named("hidden = MatMul rows w"),
    named("mean = ReduceMean hidden", { axes: [1], keepdims: 0 }),
    named("y = Gemm mean v b", { transB: 1 }),
  ],
};

describe("each kind of plan", () => {
  test.each([
    ["declared", 10, 1e-6],
    [HALF, 10, 3e-3],
    ["bfloat16,compute=float32", 22, null],
    ["autocast-float16", 10, 3e-3],
    ["float32,compute=float64", 10, null],
    ["declared,weights=float16", 10, 1e-5],
    ["declared,weights=int8,scale=tensor", 10, 1e-5],
    ["w8a16", 13, 3e-3],
    ["w4a16", 21, 3e-3],
    ["declared,weights=int3,scale=group:16", 21, 1e-5],
    ["declared,weights=int6,scale=tile:4,zero_point", 21, 1e-5],
    ["declared,weights=mxfp8", 21, null],
    ["w8a8", 13, 0.02],
    ["declared,operands=int8", 21, 0.02],
    ["declared,operands=int8,scale=0.05,zero_point=100,weights=int8", 13, 0.02],
    ["declared,operands=int16,scale=channel,zero_point", 21, 1e-3],
    ["fp8", 19, null],
  ])("%s is carried at opset %i", async (plan, opset, tolerance) => {
    await carried(NETWORK, { plan }, [random(3, 5, 3, 3)], tolerance);
    expect(engine.load(onnx(NETWORK)).exportOnnx({ plan })).toMatchObject({
      opset,
      originalOpset: 10,
    });
  });

  test("each weight may have a format of its own", async () => {
    const nodes = [
      { name: "/hidden", plan: `${HALF},weights=int4,scale=group:16` },
      { name: "/y", plan: `${HALF},weights=int8` },
    ];
    const file = await carried(NETWORK, { plan: planOf(HALF, { nodes }) }, [random(2, 5, 3, 3)]);
    expect(contentsOf(file).initializers).toMatchObject({
      filters: TYPES.half,
      w_quantized: INT4,
      v_quantized: TYPES.int8,
    });
    expect(contentsOf(file).initializers).not.toHaveProperty("w");
  });

  test("calibrated scales are constants of the file", async () => {
    const model = engine.load(onnx(NETWORK));
    const inputs = [{ path: "x.pb", bytes: draws.floats([4, 5, 3, 3]) }];
    const { plan } = accepted(model.calibrate({ plan: "w8a8", inputs }));
    const file = await carried(NETWORK, { plan }, [random(2, 5, 3, 3)], 0.02);
    expect(operatorsOf(file).filter((op) => op.endsWith("QuantizeLinear"))).toEqual(
      Array(3).fill("QuantizeLinear"),
    );
  });

  test("any nodes and weights can be kept, under any of them", () => {
    const model = engine.load(onnx(NETWORK));
    const names = model.nodes.map(({ name }) => name);
    const plans = fc.constantFrom(HALF, "bf16,compute=f32", "autocast-float16", "w4a16", "w8a8");
    const x = random(2, 5, 3, 3);
    const property = fc.property(plans, fc.subarray(names), (plan, keep) => {
      const written = engine.load(exported(model, { plan, keep }));
      expect(outputOf(written, x)).toEqual(outputOf(model, x, { plan, keep }));
    });
    fc.assert(property, { seed: 19, numRuns: 25 });
  });

  test.each([
    ["float16", "float16 without compute=float32"],
    ["float32,compute=float16", "compute=float16"],
    [`${HALF},accumulate=float16`, "accumulate=float16"],
    [`${HALF},order=pairwise`, "order=pairwise"],
    [`${HALF},round=stochastic`, "round=stochastic"],
    [`${HALF},saturate`, "saturate"],
    [`${HALF},flush`, "flush"],
    ["e5m4,compute=float32", "e5m4"],
    ["tf32-matmul", "operands=tf32"],
    ["declared,weights=nf4", "weights=nf4"],
    ["mxfp8", "operands=mxfp8"],
    ["declared,operands=int5,scale=0.1", "operands=int5"],
  ])("%s is refused, and %s named", (plan, setting) => {
    const refusal = firstError(engine.load(onnx(NETWORK)).exportOnnx({ plan }));
    expect(refusal?.message).toContain(`ONNX cannot express ${setting}`);
  });

  test("a node that stands in the way is named", () => {
    const einsum = named("y = Einsum x w", { equation: "bi,oi->bo" });
    const initializers = { w: draws.floats([2, 4]) };
    const refusalOf = (only: Node, opset: number) =>
      firstError(
        engine
          .load(onnx({ inputs: { x: [1, 4] }, initializers, nodes: [only], opset }))
          .exportOnnx({ plan: "w8a16" }),
      );
    expect(refusalOf(einsum, 17)).toMatchObject({ code: "unsupported", node: "/y" });
    const ownCast = named("y = Cast x", { to: FLOAT8 });
    expect(refusalOf(ownCast, 19)?.message).toContain("this node's own float8_e4m3fn");
    const early = refusalOf(named("y = Gemm x w w", { transB: 1, beta: { float: 0 } }), 6);
    expect(early).toMatchObject({ node: "/y", message: expect.stringContaining("needs opset") });
  });
});

describe("the file's own parts", () => {
  const LENGTH: Graph = {
    opset: 17,
    inputs: { x: ["batch", 2] },
    initializers: { w: tensor([1, 300]) },
    nodes: [
      named("scaled = Mul x w"),
      { ...named("square = Mul scaled scaled"), docString: "x²", metadata: { layer: "norm" } },
      named("root = Sqrt square"),
      named("y = Neg root"),
    ],
  };

  test("kept nodes have one cast before them and one after, and so have the ends", async () => {
    const options = { plan: HALF, keep: ["/square", "/root"] };
    const file = await carried(LENGTH, options, [{ shape: [1, 2], values: [3, 1] }]);
    expect(operatorsOf(file).join(" ")).toBe("Cast Mul Cast Mul Sqrt Cast Neg Cast");
    expect(contentsOf(file).initializers).toEqual({ w: TYPES.half });
    expect(outputOf(engine.load(file), { shape: [1, 2], values: [3, 1] })).toEqual([-3, -300]);
  });

  test("names, notes, metadata and declarations survive", () => {
    const metadata = message([1, "licence"], [2, "MIT"]);
    const source = Buffer.concat([onnx(LENGTH), message([14, metadata])]);
    const file = exported(engine.load(source), { plan: HALF });
    expect(messagesIn(file, 14)).toEqual([metadata]);
    expect(messagesIn(file, 2).map(String)).toEqual(["tests"]);
    expect(engine.load(file).outputNames).toEqual(["y"]);
    expect(accepted(engine.load(file).prepare()).dimensions).toMatchObject([{ name: "batch" }]);
    expect(messagesIn(graphOf(file), 11)).toHaveLength(1);
    const own = contentsOf(file).nodes.filter(({ op }) => op !== "Cast");
    expect(own.map(({ name }) => name)).toEqual(["/scaled", "/square", "/root", "/y"]);
    expect(String(own[1]?.message)).toMatch(/x².*layer.*norm/s);
  });

  test("a model's own casts to bool and back stay", async () => {
    const nodes = [
      named("set = Cast x", { to: TYPES.bool }),
      named("ones = Cast set", { to: TYPES.float }),
      named("same = Cast ones", { to: TYPES.float }),
      named("y = Mul same hundred"),
    ];
    const graph = { inputs: { x: [3] }, initializers: { hundred: tensor(100) }, nodes };
    const x = { shape: [3], values: [7, 0, 14] };
    const file = await carried(graph, { plan: HALF }, [x]);
    expect(await peerOutput(file, { x })).toEqual([100, 0, 100]);
    expect(operatorsOf(file).join(" ")).toBe("Cast Cast Cast Mul Cast");
  });

  test("a length that float16 lacks still decides a shape exactly", async () => {
    const nodes = [
      named("shape = Shape x"),
      named("length = Cast shape", { to: TYPES.float }),
      named("doubled = Add length length"),
      named("extent = Cast doubled", { to: TYPES.int64 }),
      named("twice = Concat x x", { axis: 0 }),
      named("line = Reshape twice extent"),
      named("y = Div line length"),
    ];
    await carried({ opset: 17, inputs: { x: ["n"] }, nodes }, { plan: HALF }, [random(2049)]);
  });

  test("the scales of a resize and the lowest number of a mask keep their meaning", async () => {
    const graph: Graph = {
      opset: 17,
      inputs: { x: [1, 1, 1, 10] },
      initializers: { scales: tensor([1, 1, 1, 1.1]), lowest: tensor(-3.4028234663852886e38) },
      nodes: [
        named("wide = Resize x  scales"),
        named("masked = Min wide lowest"),
        named("both = Concat wide masked", { axis: 3 }),
        named("y = Identity both"),
      ],
    };
    const x = random(1, 1, 1, 10);
    const file = await carried(graph, { plan: HALF }, [x]);
    expect(outputOf(engine.load(file), x).slice(11)).toEqual(Array(11).fill(-65504));
  });
});

describe("subgraphs and functions", () => {
  const EITHER: Graph = {
    opset: 17,
    inputs: { x: [1, 32] },
    initializers: { w: draws.floats([32, 32]), zero: tensor(0) },
    nodes: [
      named("total = ReduceSum x", { keepdims: 0 }),
      named("positive = Greater total zero"),
      branch(
        "y = If positive",
        { name: "yes", nodes: [named("plain = MatMul x w"), named("yes = Tanh plain")] },
        {
          name: "no",
          initializers: { own: draws.floats([32]) },
          nodes: [
            named("turned = Transpose w"),
            named("tied = MatMul x turned"),
            named("no = Add tied own"),
          ],
        },
      ),
    ],
  };
  const SIGNS = [1, -1].map((sign) => ({
    shape: [1, 32],
    values: random(32).values.map((value) => value + 2 * sign),
  }));

  test.each([
    [HALF, []],
    [HALF, ["/yes"]],
    [HALF, ["/tied", "/no"]],
    ["w4a16", []],
    ["w8a8", []],
  ])("both branches follow %s keeping %j, though a sample takes one", async (plan, keep) => {
    await carried(EITHER, { plan, keep }, SIGNS, 0.02);
  });

  test("a branch that the sample does not take is noted, and one that is unsound refused", () => {
    const inputs = [{ path: "x.pb", bytes: draws.floats([1, 32], 1, 2) }];
    const exportOf = (graph: Graph) => engine.load(onnx(graph)).exportOnnx({ plan: HALF, inputs });
    expect(exportOf(EITHER).diagnostics).toMatchObject([{ severity: "note", node: "y" }]);
    const unsound = branch(
      "y = If positive",
      { nodes: [named("yes = Neg x")] },
      { nodes: [named("no = Cast", { to: TYPES.float })] },
    );
    const nodes = [...EITHER.nodes.slice(0, 2), unsound];
    expect(firstError(exportOf({ ...EITHER, nodes }))).toMatchObject({ node: "/no" });
  });

  test("ONNX Runtime can optimise a branch with a quantised weight", async () => {
    const file = exported(engine.load(onnx(EITHER)), { plan: "w8a16" });
    const x = random(1, 32);
    const fused = await peerOutput(file, { x }, { graphOptimizationLevel: "all" });
    expect(distance(fused, await peerOutput(file, { x }))).toBeLessThan(0.05);
  });

  test("a file whose float16 shows only once it has its inputs computes in float32", () => {
    const mean = (name: string) => ({ nodes: [named(`${name} = ReduceMean x`)] });
    const nodes = [branch("y = If choice", mean("yes"), mean("no"))];
    const model = engine.load(onnx({ opset: 17, inputs: { x: [300], choice: BOOL }, nodes }));
    expect(engine.load(exported(model, { plan: HALF })).defaultPlan).toBe(
      "declared,compute=float32",
    );
  });

  test("a mask's lowest number is float16's in either branch", async () => {
    const value = tensor([-3.4028234663852886e38]);
    const mask = (name: string) => ({
      name,
      nodes: [named(`${name} = ConstantOfShape one`, { value })],
    });
    const graph = {
      ...EITHER,
      initializers: { ...EITHER.initializers, one: ints([1]) },
      nodes: [...EITHER.nodes.slice(0, 2), branch("y = If positive", mask("yes"), mask("no"))],
    };
    const written = engine.load(await carried(graph, { plan: HALF }, SIGNS));
    expect(SIGNS.map((x) => outputOf(written, x))).toEqual([[-65504], [-65504]]);
  });

  const STEPS: Graph = {
    opset: 17,
    inputs: { x: [4] },
    initializers: { count: ints(5), rate: tensor(0.3) },
    nodes: [
      loop("last all = Loop count  x", {
        name: "body",
        inputs: { v: [4] },
        nodes: [
          named("step = Mul v rate"),
          named("next = Add v step"),
          named("again = Identity going"),
        ],
        outputs: ["again", "next", "step"],
      }),
      named("y = Add all last"),
    ],
  };

  test.each([[[]], [["/next"]], [["x"]], [["/step", "/next", "rate"]]])(
    "what a loop carries is as wide as it must be, keeping %j",
    async (keep) => {
      await carried(STEPS, { plan: HALF, keep }, [random(4)]);
    },
  );

  test("bfloat16 reaches a loop's body", async () => {
    const file = await carried(STEPS, { plan: "bf16,compute=f32" }, [random(4)], null);
    expect(contentsOf(file).initializers.rate).toBe(BFLOAT16);
    expect(operatorsOf(file).filter((op) => op === "Cast")).toHaveLength(2);
  });

  test("each call of a function has its own types", async () => {
    const body = [named("square = Mul a a"), named("b = Sqrt square")];
    const graph: Graph = {
      inputs: { x: [2] },
      initializers: { large: tensor(300) },
      functions: [{ name: "Length", inputs: ["a"], outputs: ["b"], nodes: body }],
      nodes: [
        call("small = Length x", { name: "first" }),
        named("scaled = Mul small large"),
        call("y = Length scaled", { name: "second" }),
      ],
    };
    const x = { shape: [2], values: [1, -2] };
    const file = await carried(graph, { plan: HALF, keep: ["second/square", "second/b"] }, [x]);
    expect(outputOf(engine.load(file), x)).toEqual([300, 600]);
  });
});

describe("a large model", () => {
  const TIED: Graph = {
    opset: 17,
    inputs: { x: ["batch", 45] },
    initializers: { w: draws.floats([45, 37]), v: draws.floats([21, 45]) },
    nodes: [
      named("hidden = MatMul x w"),
      named("turned = Transpose w"),
      named("back = MatMul hidden turned"),
      named("y = Gemm back v", { transB: 1 }),
    ],
  };

  test.each([
    HALF,
    "w8a16",
    "declared,weights=int8,scale=tensor,zero_point",
    "declared,weights=int4,scale=group:16,zero_point",
    "declared,weights=int4,scale=channel",
    "declared,weights=e4m3,scale=tile:8",
  ])("has the same bytes under %s when its weights go by in pieces", async (plan) => {
    const frugal = await createEngine({ cacheBytes: 2 ** 13 });
    const inPieces = exported(frugal.load(onnx(TIED)), { plan });
    expect(inPieces).toEqual(exported(engine.load(onnx(TIED)), { plan }));
  });

  test("has external data, which ONNX Runtime reads", async () => {
    const model = engine.load(onnx(TIED));
    const options = { plan: "w8a16", name: "big.onnx", mostBytesInOneFile: 2000 };
    const [graph, weights] = accepted(model.exportOnnx(options)).files;
    expect(weights?.path).toBe("big.onnx.data");
    const data = [{ path: "big.onnx.data", data: weights?.bytes as Uint8Array }];
    const x = random(2, 45);
    const found = await peerOutput(graph?.bytes as Uint8Array, { x }, { externalData: data });
    expect(distance(found, outputOf(model, x, options))).toBeLessThan(3e-3);
  });

  test("is not confirmed if what is read back is not what was written", () => {
    const model = engine.load(onnx(TIED));
    const good = Buffer.from(exported(model, { plan: HALF }));
    const middle = good.length >> 1;
    const spoilt = Buffer.from(good).fill(1, middle, middle + 64);
    const through = (bytes: Buffer) =>
      model.exportOnnx({
        plan: HALF,
        create: () => ({ append() {}, read: (target, offset) => bytes.copy(target, 0, offset) }),
      });
    expect(through(good).ok).toBe(true);
    expect(firstError(through(spoilt))?.message).toContain('its output "y" has other bits');
  });
});

test.each([
  ["NaN", ["big = Mul x x", "y = Div big big"]],
  ["infinities", ["y = Mul x x"]],
  ["infinities", ["big = Mul x x", "y = Sub mask big"]],
  [null, ["y = Add x mask"]],
])("what the plan loses of an output is told, and a mask is not: %s", (lost, texts) => {
  const initializers = { mask: tensor([0, -Infinity]) };
  const nodes = texts.map((text) => node(text));
  const model = engine.load(onnx({ inputs: { x: [1, 2] }, initializers, nodes }));
  const inputs = [{ dtype: "float32" as const, shape: [1, 2], data: floatBytes([300, 1]) }];
  const { diagnostics } = model.exportOnnx({ inputs, plan: HALF });
  expect(diagnostics.filter(({ code }) => code === "other-overflow")).toMatchObject(
    lost ? [{ message: expect.stringContaining(`has ${lost}`) }] : [],
  );
});
