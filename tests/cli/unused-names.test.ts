import { expect, test } from "vitest";
import { findUnusedNames } from "../../tools/steps/unused-names.js";

test("a C++ name is unused if only comments, members and other namespaces have its spelling", () => {
  const source = [
    "using formats::float16;",
    "using formats::float32;",
    "constexpr int limit = 1;",
    "constexpr std::array sizes{1, 2};",
    "const std::vector<int> steps = {};",
    "/// The sizes are counted elsewhere.",
    "int count(Plan plan) { return plan.limit + steps[0] + width(formats::float32, float16); }",
  ];
  expect(findUnusedNames(source.join("\n"))).toEqual(["float32", "limit", "sizes"]);
});
