// The expected values are worked by hand from the StableHLO specification.

#include "codecs/modules.hpp"

namespace ulpscope::testing {
namespace {

struct Example {
  std::string_view operation;
  std::string_view type;
  std::string_view x;
  /// Empty for an operation on one operand.
  std::string_view y;
  std::string_view expected;
};

std::string result_of(const Example& example, std::string_view result = {}) {
  const std::string type = text("tensor<", example.type, ">");
  const std::string result_type = result.empty() ? type : text("tensor<", result, ">");
  std::string body = text("%x = stablehlo.constant dense<", example.x, "> : ", type, "\n");
  if (!example.y.empty()) {
    body += text("%y = stablehlo.constant dense<", example.y, "> : ", type, "\n");
  }
  body += text("%r = stablehlo.", example.operation, example.operation.contains('%') ? "" : " %x",
               example.y.empty() || example.operation.contains('%') ? "" : ", %y", " : (", type,
               example.y.empty() ? "" : ", " + type, ") -> ", result_type);
  return evaluate(main_of(text(body, "\nreturn %r : ", result_type)));
}

void check_all(std::initializer_list<Example> examples, std::string_view result = {}) {
  for (const Example& example : examples) {
    INFO(text(example.operation, " on ", example.type));
    CHECK(result_of(example, result) == text(example.expected));
  }
}

TEST_CASE("StableHLO's functions of floats neither clamp nor refuse") {
  check_all({
      {"sqrt", "3xf32", "[-1.0, -0.0, 6.25]", "", "NaN -0 2.5"},
      {"rsqrt", "2xf32", "[0.0, 4.0]", "", "Infinity 0.5"},
      {"log", "3xf32", "[0.0, -1.0, 1.0]", "", "-Infinity NaN 0"},
      {"log_plus_one", "2xf32", "[1.0e-20, -1.0]", "", "1e-20 -Infinity"},
      {"exponential_minus_one", "2xf32", "[1.0e-20, -200.0]", "", "1e-20 -1"},
      {"logistic", "2xf32", "[0.0, 200.0]", "", "0.5 1"},
      {"cbrt", "1xf32", "-27.0", "", "-3"},
      {"tan", "1xf64", "1.0", "", "1.5574077246549023"},
      {"atan2", "2xf32", "[0.0, 1.0]", "[-1.0, 0.0]", "3.1415927 1.5707964"},
      {"remainder", "2xf32", "[-7.5, 7.5]", "[2.0, -2.0]", "-1.5 1.5"},
      {"sign", "4xf32", "[-3.0, -0.0, 0x7FC00000, 0.1]", "", "-1 -0 NaN 1"},
      {"floor", "2xf32", "[-0.5, 1.5]", "", "-1 1"},
      {"ceil", "2xf32", "[-0.5, 1.5]", "", "-0 2"},
      {"round_nearest_even", "3xf32", "[-2.5, 0.5, 1.5]", "", "-2 0 2"},
      {"round_nearest_afz", "3xf32", "[-2.5, 0.5, 1.5]", "", "-3 1 2"},
  });
}

TEST_CASE("integers wrap, and have XLA's answers where StableHLO gives none") {
  check_all({
      {"add", "2xi4", "[7, -8]", "[1, -1]", "-8 7"},
      {"divide", "3xi8", "[-7, 5, -128]", "[2, 0, -1]", "-3 -1 -128"},
      {"remainder", "2xi8", "[-7, 5]", "[2, 0]", "-1 5"},
      {"sign", "3xi8", "[-7, 0, 9]", "", "-1 0 1"},
      {"shift_left", "3xui8", "129", "[1, 8, 255]", "2 0 0"},
      {"shift_right_logical", "2xi8", "-128", "[1, -1]", "64 0"},
      {"shift_right_arithmetic", "3xui8", "[128, 128, 64]", "[1, 9, 9]", "192 255 0"},
      {"popcnt", "2xi64", "[-1, 5]", "", "64 2"},
      {"count_leading_zeros", "3xi16", "[0, 1, -1]", "", "16 15 0"},
      {"not", "2xui2", "[0, 2]", "", "3 1"},
      {"xor", "1xi32", "-1", "5", "-6"},
      {"add", "3xi1", "[true, true, false]", "[true, false, false]", "true true false"},
      {"minimum", "2xi1", "[true, true]", "[true, false]", "true false"},
  });
}

TEST_CASE("a total order tells zeros apart, and puts NaNs at the ends") {
  constexpr std::string_view x = "[-0.0, 0xFFC00000, 0x7F800000]";
  constexpr std::string_view y = "[0.0, 0xFF800000, 0x7FC00000]";
  check_all({{"compare LT, %x, %y, TOTALORDER", "3xf32", x, y, "true true true"},
             {"compare LT, %x, %y, FLOAT", "3xf32", x, y, "false false false"},
             {"compare NE, %x, %y", "3xf32", x, y, "false true true"},
             {"is_finite", "3xf32", x, "", "true false false"}},
            "3xi1");
}

TEST_CASE("reduce_precision rounds ties to even, and has no subnormals") {
  check_all({{"reduce_precision %x, format = e5m2", "5xf32",
              "[1.125, 1.375, 61440.0, -3.0e-5, 0x7FC00000]", "", "1 1.5 Infinity -0 NaN"},
             {"reduce_precision %x, format = e8m1", "1xf32", "3.4e38", "", "Infinity"}});
}

TEST_CASE("conversions truncate and saturate, and bit casts put the low bits first") {
  CHECK(result_of({"convert", "4xf32", "[-1.9, 300.0, -300.0, 0x7FC00000]"}, "4xi8") ==
        "-1 127 -128 0");
  CHECK(result_of({"convert", "2xf32", "[-0.0, 0.25]"}, "2xi1") == "false true");
  CHECK(result_of({"convert", "2xf32", "[464.0, 465.0]"}, "2xf8E4M3FN") == "450 NaN");
  CHECK(result_of({"bitcast_convert", "f32", "1.0"}, "4xui8") == "0 0 128 63");
  CHECK(result_of({"bitcast_convert", "4xui8", "[0, 0, 32, 192]"}, "f32") == "-2.5");
}

TEST_CASE("select and clamp take a scalar beside tensors") {
  CHECK(evaluate(main_of(R"(
    %x = stablehlo.constant dense<[-5, 2, 9]> : tensor<3xi32>
    %low = stablehlo.constant dense<0> : tensor<i32>
    %high = stablehlo.constant dense<[4, 1, 4]> : tensor<3xi32>
    %no = stablehlo.constant dense<false> : tensor<i1>
    %0 = stablehlo.clamp %low, %x, %high : (tensor<i32>, tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
    %1 = stablehlo.select %no, %x, %high : tensor<i1>, tensor<3xi32>
    return %0, %1 : tensor<3xi32>, tensor<3xi32>)")) == "0 1 4 | 4 1 4");
}

}  // namespace
}  // namespace ulpscope::testing
