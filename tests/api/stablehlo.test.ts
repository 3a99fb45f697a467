import { expect, test } from "vitest";
import { createEngine } from "../../dist/api/index.js";

const TWO_CALLS = `
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %once = call @twice(%x) : (tensor<f32>) -> tensor<f32>
  %again = call @twice(%once) : (tensor<f32>) -> tensor<f32>
  return %again : tensor<f32>
}
func.func private @twice(%y: tensor<f32>) -> tensor<f32> {
  %sum = stablehlo.add %y, %y : tensor<f32>
  return %sum : tensor<f32>
}`;

test("a function's body hangs between its first call and that call's operands", async () => {
  const { nodes } = (await createEngine()).load(TWO_CALLS);
  expect(Object.fromEntries(nodes.map(({ name, parents }) => [name, parents]))).toEqual({
    "%x": [],
    "@twice/%y": ["%x"],
    "@twice/%sum": ["@twice/%y", "@twice/%y"],
    "%once": ["%x", "@twice/%sum"],
    "%again": ["%once"],
  });
});

test("a sort of nothing is refused", async () => {
  const { diagnostics } = (await createEngine()).load(`
    func.func @main(%x: tensor<f32>) -> tensor<f32> {
      "stablehlo.sort"() ({
      ^bb0(%a: tensor<i1>):
        stablehlo.return %a : tensor<i1>
      }) : () -> ()
      return %x : tensor<f32>
    }`);
  expect(diagnostics).toMatchObject([{ code: "parent-count", line: 3 }]);
});
