import { describe, expect, test } from "vitest";
import { exportPlanned } from "../../workspace/exporting/planned.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const VECTOR = "tensor<3xf32>";

function moduleOf(operation: string, result = "tensor<f32>") {
  return `func.func @main(%x: ${VECTOR}, %y: ${VECTOR}) -> ${result} {
    %r = ${operation} : (${VECTOR}, ${VECTOR}) -> ${result}
    return %r : ${result}
  }`;
}

const product = (settings: string) =>
  moduleOf(`stablehlo.dot_general %x, %y, contracting_dims = [0] x [0], ${settings}`);

const algorithm = (operands: string, accumulator: string, passes = 1) =>
  `<lhs_precision_type = ${operands}, rhs_precision_type = ${operands}, accumulation_type = ${accumulator},
    lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = ${passes},
    allow_imprecise_accumulation = false>`;

/** The sum is 2049 + 1 + 1, and the first term needs 12 bits. */
const inputs = [file("inputs.json", '{"%x": [2049, 1, 1], "%y": [1, 1, 1]}')];

function resultOf(text: string, plan = "declared") {
  return numbersOf(accepted(engine.load(text).run({ inputs, plan })).outputs[0])[0];
}

function exported(text: string, plan: string) {
  return accepted(engine.load(text).convert({ to: "stablehlo", plan })).text;
}

describe("a product's algorithm", () => {
  test("is the format that a cause names", () => {
    const model = engine.load(product(`algorithm = ${algorithm("bf16", "f32")}`));
    const { plans } = accepted(model.compare({ inputs, plans: ["declared"], maxError: 1e-5 }));
    expect(plans[0]?.cause?.message).toMatch(/^The rounding of `%r` \(\S+\) in bfloat16,/);
  });

  test.each([
    ["f32", "f32", 2051],
    ["tf32", "f32", 2050],
    ["bf16", "f32", 2050],
    ["f16", "f16", 2048],
  ])("rounds operands to %s and sums in %s, until a plan retypes it", (operands, sums, total) => {
    const text = product(`algorithm = ${algorithm(operands, sums)}`);
    expect(resultOf(text)).toBe(total);
    expect(resultOf(text, "declared,compute=float32")).toBe(total);
    expect(resultOf(text, "float64")).toBe(2051);
    expect(exported(text, "declared")).toContain(`accumulation_type = ${sums}`);
    expect(
      resultOf(exported(text, "declared").replaceAll("%arg0", "%x").replaceAll("%arg1", "%y")),
    ).toBe(total);
  });

  test("is read in the generic form too", () => {
    const generic = moduleOf(`"stablehlo.dot_general"(%x, %y) <{
      algorithm = #stablehlo.dot_algorithm${algorithm("bf16", "f32")},
      dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>,
      precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]}>`);
    expect(resultOf(generic)).toBe(2050);
  });
});

test.each([
  ["DEFAULT", 2050],
  ["HIGH", 2050],
  ["HIGHEST", 2051],
])("under tf32-matmul, a product of the precision %s gives %d", (precision, total) => {
  const text = product(`precision = [${precision}, ${precision}]`);
  expect(resultOf(text)).toBe(2051);
  expect(resultOf(text, "tf32-matmul")).toBe(total);
  expect(exported(text, "declared").includes(`[${precision}, `)).toBe(precision !== "DEFAULT");
});

test.each([
  [product(`algorithm = ${algorithm("bf16", "f32", 3)}`), "num_primitive_operations = 3"],
  [product(`algorithm = ${algorithm("i8", "f32")}`), "a float type"],
  [product("precision = [PACKED_NIBBLE, DEFAULT]"), "PACKED_NIBBLE"],
  [product("rounding = up"), '"rounding"'],
  [moduleOf('"stablehlo.add"(%x, %y) {saturate = true}', VECTOR), '"saturate"'],
  [
    moduleOf("stablehlo.compare LT, %x, %y, UNSIGNED", "tensor<3xi1>").replaceAll("f32", "i32"),
    "SIGNED",
  ],
])("what could change a result is refused at its line: %#", (text, words) => {
  expect(engine.load(text).diagnostics).toMatchObject([
    { severity: "error", message: expect.stringContaining(words), line: expect.any(Number) },
  ]);
});

test("an attribute of another dialect changes nothing", () => {
  const text = moduleOf('stablehlo.add %x, %y {mhlo.sharding = "{replicated}"}', VECTOR);
  expect(resultOf(text)).toBe(2050);
});

describe("an export", () => {
  const EXTREME = "x = array([3e38, -3e38, 6e4, 0, 2, inf])\n";
  const FORMULAS = [
    `${EXTREME}output(a=x + x, b=x * x, c=1e9 / (1 / x), d=exp(x), e=x ** -200, f=-x - x)`,
    `${EXTREME}output(a=sum(x[:5] * 2), b=cumsum(abs(x)), c=softmax(x[:5]), d=mean(abs(x[:3])))`,
    "output(a=randn((3, 40)) @ (randn((40, 2)) * 3000), b=dot([1e-6, 0.1], [1e-2, 7]))",
  ];
  const wordsOf = (text: string, plan: string) =>
    accepted(engine.load(text).run({ plan })).outputs.map((output) => engine.decimals(output));

  // With each plan, the formulas that StableHLO cannot express.
  test.each<[string, number[]]>([
    ["float32,saturate", [2]],
    ["float16,saturate", [2]],
    ["float16,compute=float32,saturate", []],
    ["float16,accumulate=float32,saturate", []],
    ["float16,accumulate=bfloat16", [2]],
    ["float16,compute=float32,accumulate=float16", []],
    ["e4m3,saturate", [0, 1, 2]],
    ["fp8", []],
    ["float32,weights=e4m3,scale=channel", []],
    ["mxfp4", [2]],
    ["autocast-float16", []],
    ["float16,order=pairwise", [1, 2]],
    ["float16,flush", [0, 1, 2]],
    ["float16,round=stochastic", [0, 1, 2]],
  ])("of %s gives the plan's values, or is refused", (plan, refused) => {
    FORMULAS.forEach((formula, index) => {
      const expected = wordsOf(formula, plan);
      const model = engine.load(formula);
      const artifact = accepted(model.convert({ to: "artifact", plan }));
      expect(wordsOf(artifact.text, "declared")).toEqual(expected);
      const written = model.convert({ to: "stablehlo", plan });
      if (refused.includes(index)) {
        expect(firstError(written)?.message).toMatch(/^StableHLO cannot express/);
      } else {
        expect(wordsOf(accepted(written).text, "declared")).toEqual(expected);
      }
    });
  });

  test("saturates inside the body of a reduction", () => {
    const text = `func.func @main() -> tensor<f32> {
      %x = stablehlo.constant dense<[1.0e30, 1.0e30]> : tensor<2xf32>
      %zero = stablehlo.constant dense<0.0> : tensor<f32>
      %r = stablehlo.reduce(%x init: %zero) across dimensions = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
      reducer(%a: tensor<f32>, %b: tensor<f32>) {
        %square = stablehlo.multiply %b, %b : tensor<f32>
        %sum = stablehlo.add %a, %square : tensor<f32>
        stablehlo.return %sum : tensor<f32>
      }
      return %r : tensor<f32>
    }`;
    expect(wordsOf(exported(text, "declared,saturate"), "declared")).toEqual([["3.4028235e+38"]]);
  });

  const SCATTERS = `func.func @main() -> (tensor<2xf32>, tensor<3xf32>) {
    %x = stablehlo.constant dense<[256.0, 3.0]> : tensor<2xf32>
    %places = stablehlo.constant dense<0> : tensor<2xi32>
    %ones = stablehlo.constant dense<1.0> : tensor<2xf32>
    %a = "stablehlo.scatter"(%x, %places, %ones) ({
      ^bb0(%p: tensor<f32>, %q: tensor<f32>):
        %s = stablehlo.add %p, %q : tensor<f32>
        stablehlo.return %s : tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
        scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<2xf32>, tensor<2xi32>, tensor<2xf32>) -> tensor<2xf32>
    %peak = stablehlo.constant dense<[1.0, 2.0, 1.0]> : tensor<3xf32>
    %start = stablehlo.constant dense<256.0> : tensor<f32>
    %b = "stablehlo.select_and_scatter"(%peak, %ones, %start) ({
      ^bb0(%p: tensor<f32>, %q: tensor<f32>):
        %s = stablehlo.compare GE, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>
        stablehlo.return %s : tensor<i1>
    }, {
      ^bb0(%p: tensor<f32>, %q: tensor<f32>):
        %s = stablehlo.add %p, %q : tensor<f32>
        stablehlo.return %s : tensor<f32>
    }) {window_dimensions = array<i64: 2>}
      : (tensor<3xf32>, tensor<2xf32>, tensor<f32>) -> tensor<3xf32>
    return %a, %b : tensor<2xf32>, tensor<3xf32>
  }`;

  test.each([
    ["bfloat16,saturate", "256"],
    ["bfloat16,accumulate=float32", "258"],
    ["bfloat16,accumulate=float32,saturate", "258"],
  ])("of scatters under %s sums as the plan does", (plan, sum) => {
    const expected = [
      [sum, "3"],
      ["256", sum, "256"],
    ];
    expect(wordsOf(SCATTERS, plan)).toEqual(expected);
    expect(wordsOf(exported(SCATTERS, plan), "declared")).toEqual(expected);
  });

  test("saturates an iota that counts past its format", () => {
    const text = `func.func @main() -> tensor<1xf32> {
      %all = stablehlo.iota dim = 0 : tensor<70000xf32>
      %last = stablehlo.slice %all [69999:70000] : (tensor<70000xf32>) -> tensor<1xf32>
      return %last : tensor<1xf32>
    }`;
    const plan = "float16,saturate";
    // The shortest decimal of 65,504.
    expect(wordsOf(text, plan)).toEqual([["65500"]]);
    expect(wordsOf(exported(text, plan), "declared")).toEqual([["65500"]]);
  });

  test("tells a device not to round a planned float32 product, nor to widen a narrow sum", () => {
    const text = product("precision = [DEFAULT, DEFAULT]");
    expect(exported(text, "float32")).toContain("precision = [HIGHEST, HIGHEST]");
    expect(exported(text, "bfloat16,compute=float32")).not.toContain("HIGHEST");
    expect(exported(text, "float16,accumulate=float16")).toContain("accumulation_type = f16");
  });

  const shared = engine.load(
    onnx({
      initializers: { w: tensor([3, 300]) },
      nodes: [node("s = Mul w w", { name: "square" }), node("y = Add s w", { name: "sum" })],
    }),
  );

  test.each([
    ["bfloat16,compute=float32", ["square"]],
    ["float16,compute=float32,saturate", ["square"]],
    ["float16,compute=float32", ["square", "w"]],
  ])("as a block list is refused for %s keeping %j", (plan, keep) => {
    const outcome = shared.convert({ to: "block-list", plan, keep });
    expect(firstError(outcome)).toMatchObject({ code: "not-in-block-list", severity: "error" });
  });

  test("as a plan holds the names that were kept beside it", () => {
    const outcome = exportPlanned(engine, shared, "plan", { plan: "float16", keep: ["square"] });
    expect(JSON.parse(accepted(outcome).text).keep).toEqual(["square"]);
  });
});
