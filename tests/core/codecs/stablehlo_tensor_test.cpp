// Operations on whole tensors. The expected values are worked by hand, or by a plain loop.

#include <algorithm>
#include <numeric>

#include "codecs/modules.hpp"

namespace ulpscope::testing {
namespace {

const std::string grid =
    "%x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>\n";

std::string combining(std::string_view operation, std::string_view element) {
  const std::string type = text("tensor<", element, ">");
  return text("{^bb0(%a: ", type, ", %b: ", type, "): %c = stablehlo.", operation,
              " %a, %b : ", type, " stablehlo.return %c : ", type, "}");
}

TEST_CASE("slices, pads and broadcasts move elements as their attributes say") {
  CHECK(evaluate(main_of(grid + R"(
    %z = stablehlo.constant dense<0> : tensor<i32>
    %0 = stablehlo.slice %x [1:2, 0:3:2] : (tensor<2x3xi32>) -> tensor<1x2xi32>
    %1 = stablehlo.reverse %x, dims = [1] : tensor<2x3xi32>
    %2 = stablehlo.pad %x, %z, low = [-1, 1], high = [0, -1], interior = [0, 1]
      : (tensor<2x3xi32>, tensor<i32>) -> tensor<1x5xi32>
    %3 = stablehlo.broadcast_in_dim %0, dims = [1, 0] : (tensor<1x2xi32>) -> tensor<2x2xi32>
    %4 = stablehlo.iota dim = 0 : tensor<2x2xi32>
    return %0, %1, %2, %3, %4
      : tensor<1x2xi32>, tensor<2x3xi32>, tensor<1x5xi32>, tensor<2x2xi32>, tensor<2x2xi32>)")) ==
        "4 6 | 3 2 1 6 5 4 | 0 4 0 5 0 | 4 4 6 6 | 0 0 1 1");
}

TEST_CASE("a dynamic start is clamped, however far out it is") {
  CHECK(evaluate(main_of(grid + R"(
    %i = stablehlo.constant dense<-3> : tensor<i64>
    %j = stablehlo.constant dense<9223372036854775807> : tensor<i64>
    %0 = stablehlo.dynamic_slice %x, %i, %j, sizes = [1, 2]
      : (tensor<2x3xi32>, tensor<i64>, tensor<i64>) -> tensor<1x2xi32>
    %1 = stablehlo.dynamic_update_slice %x, %0, %j, %i
      : (tensor<2x3xi32>, tensor<1x2xi32>, tensor<i64>, tensor<i64>) -> tensor<2x3xi32>
    return %0, %1 : tensor<1x2xi32>, tensor<2x3xi32>)")) == "2 3 | 1 2 3 2 3 6");
}

TEST_CASE("gather clamps its indices, and scatter skips them and accumulates") {
  CHECK(evaluate(main_of(grid + R"(
    %i = stablehlo.constant dense<[2, 7, 2]> : tensor<3xi32>
    %0 = "stablehlo.gather"(%x, %i) {slice_sizes = array<i64: 2, 1>, dimension_numbers =
      #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1],
                        index_vector_dim = 1>} : (tensor<2x3xi32>, tensor<3xi32>) -> tensor<2x3xi32>
    %j = stablehlo.constant dense<[1, 0]> : tensor<2xui8>
    %1 = "stablehlo.gather"(%x, %j) {slice_sizes = array<i64: 1, 1>, dimension_numbers =
      #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0],
                        start_indices_batching_dims = [0], start_index_map = [1],
                        index_vector_dim = 1>} : (tensor<2x3xi32>, tensor<2xui8>) -> tensor<2xi32>
    %2 = "stablehlo.scatter"(%x, %i, %x) ()" +
                         combining("add", "i32") + R"() {scatter_dimension_numbers =
      #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [1],
                         scatter_dims_to_operand_dims = [1], index_vector_dim = 1>}
      : (tensor<2x3xi32>, tensor<3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
    return %0, %1, %2 : tensor<2x3xi32>, tensor<2xi32>, tensor<2x3xi32>)")) ==
        "3 3 3 6 6 6 | 2 4 | 1 2 7 4 5 16");
}

std::string reduced(std::string_view values, std::string_view initial, std::string_view operation,
                    std::string_view result = "bf16") {
  return evaluate(
      main_of(text("%x = stablehlo.constant dense<", values, "> : tensor<300xbf16>\n",
                   "%z = stablehlo.constant dense<", initial, "> : tensor<bf16>\n",
                   "%0 = stablehlo.reduce(%x init: %z) applies stablehlo.", operation,
                   " across dimensions = [0] : (tensor<300xbf16>, tensor<bf16>) -> tensor<", result,
                   ">\n", "return %0 : tensor<", result, ">")));
}

TEST_CASE("a reduction starts from its initial value, and rounds each step to its result's type") {
  CHECK(reduced("1.0", "0.0", "add") == "256");
  CHECK(reduced("1.0", "0.0", "add", "f32") == "300");
  CHECK(reduced("1.0", "512.0", "add") == "512");
  CHECK(reduced("-0.0", "-0.0", "add") == "-0");
  CHECK(reduced("0.0", "-0.0", "add") == "0");
  CHECK(reduced("1.0", "7.0", "maximum") == "7");
  CHECK(reduced("1.0", "0.0", "subtract", "f32") == "-300");
}

TEST_CASE("a reducer takes all the accumulators first, though its text pairs them with elements") {
  CHECK(evaluate(main_of(R"(
    %x = stablehlo.constant dense<[[1.0, 9.0, 9.0], [7.0, 2.0, 3.0]]> : tensor<2x3xf32>
    %i = stablehlo.iota dim = 1 : tensor<2x3xi32>
    %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %z = stablehlo.constant dense<0> : tensor<i32>
    %r:2 = stablehlo.reduce(%x init: %low), (%i init: %z) across dimensions = [1]
      : (tensor<2x3xf32>, tensor<2x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
      reducer(%a: tensor<f32>, %b: tensor<f32>) (%j: tensor<i32>, %k: tensor<i32>) {
        %keep = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
        %v = stablehlo.select %keep, %a, %b : tensor<i1>, tensor<f32>
        %w = stablehlo.select %keep, %j, %k : tensor<i1>, tensor<i32>
        stablehlo.return %v, %w : tensor<f32>, tensor<i32>
      }
    return %r#1, %r#0 : tensor<2xi32>, tensor<2xf32>)")) == "1 0 | 9 7");
}

TEST_CASE("a window's padding and holes hold the initial value") {
  // The padded row is 10 1 10 2 10 3.
  CHECK(evaluate(main_of(grid + R"(
    %z = stablehlo.constant dense<10> : tensor<i32>
    %0 = "stablehlo.reduce_window"(%x, %z) ()" +
                         combining("add", "i32") + R"() {
      window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 2, 2>,
      base_dilations = array<i64: 1, 2>, padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>
    } : (tensor<2x3xi32>, tensor<i32>) -> tensor<1x3xi32>
    return %0 : tensor<1x3xi32>)")) == "21 22 23");
}

TEST_CASE("a long running sum has the bits of a plain loop") {
  std::mt19937 generator{1};
  const std::vector<float> values = random_floats(generator, 2100);
  std::vector<float> totals(values.size());
  std::partial_sum(values.begin(), values.end(), totals.begin());
  const std::string module = main_of(R"(
    %z = stablehlo.constant dense<0.0> : tensor<f32>
    %0 = "stablehlo.reduce_window"(%x, %z) ()" +
                                         combining("add", "f32") + R"() {
      window_dimensions = array<i64: 2100>, padding = dense<[[2099, 0]]> : tensor<1x2xi64>
    } : (tensor<2100xf32>, tensor<f32>) -> tensor<2100xf32>
    return %0 : tensor<2100xf32>)",
                                     "%x: tensor<2100xf32>");
  const Run run = interpret(program_of(module), std::vector{float32s({2100}, values)}).value();
  CHECK(run.outputs[0] == float32s({2100}, totals));
}

TEST_CASE("select_and_scatter sends each value to the first maximum, and never to padding") {
  CHECK(evaluate(main_of(R"(
    %x = stablehlo.constant dense<[-4, -2, -2, -3]> : tensor<4xi32>
    %s = stablehlo.constant dense<[1, 10, 100, 1000]> : tensor<4xi32>
    %z = stablehlo.constant dense<0> : tensor<i32>
    %0 = "stablehlo.select_and_scatter"(%x, %s, %z) ({
      ^bb0(%a: tensor<i32>, %b: tensor<i32>):
        %c = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %c : tensor<i1>
      }, )" + combining("add", "i32") +
                         R"() {
      window_dimensions = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>
    } : (tensor<4xi32>, tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
    return %0 : tensor<4xi32>)")) == "1 110 1000 0");
}

TEST_CASE("a product converts its operands before it multiplies them") {
  CHECK(evaluate(main_of(R"(
    %x = stablehlo.constant dense<[[100, 2], [3, -100]]> : tensor<2x2xi8>
    %0 = stablehlo.dot_general %x, %x, batching_dims = [0] x [1], contracting_dims = [1] x [0]
      : (tensor<2x2xi8>, tensor<2x2xi8>) -> tensor<2xi32>
    %1 = stablehlo.dot %x, %x : (tensor<2x2xi8>, tensor<2x2xi8>) -> tensor<2x2xi32>
    return %0, %1 : tensor<2xi32>, tensor<2x2xi32>)")) == "10006 10006 | 10006 0 0 10006");
}

std::string convolved(std::string_view layout, std::string_view rest, std::string_view result) {
  return evaluate(
      main_of(text("%x = stablehlo.constant dense<[[[1, 2, 3], [4, 5, 6]]]> : tensor<1x2x3xi32>\n"
                   "%w = stablehlo.constant dense<[[[1, 10]], [[100, 1000]]]> : tensor<2x1x2xi32>\n"
                   "%0 = stablehlo.convolution(%x, %w) dim_numbers = ",
                   layout, ", window = ", rest, " : (tensor<1x2x3xi32>, tensor<2x1x2xi32>) -> ",
                   result, "\nreturn %0 : ", result)));
}

TEST_CASE("a convolution groups features or batches, in any layout") {
  constexpr std::string_view plain = "[b, f, 0]x[o, i, 0]->[b, f, 0]";
  CHECK(convolved(plain, "{} {feature_group_count = 2}", "tensor<1x2x2xi32>") == "21 32 5400 6500");
  CHECK(convolved("[f, b, 0]x[o, i, 0]->[0, f, b]", "{reverse = [true]} {batch_group_count = 2}",
                  "tensor<2x2x1xi32>") == "12 4500 23 5600");
  // Spread and then cropped, the first row is 0 2 0 3.
  CHECK(convolved(plain,
                  "{stride = [2], pad = [[-1, 0]], lhs_dilate = [2]} {feature_group_count = 2}",
                  "tensor<1x2x2xi32>") == "20 30 5000 6000");
}

TEST_CASE("a sort is stable, and takes the other operands along") {
  const ElementType int32 = IntegerFormat{.is_signed = true, .width = 32};
  std::mt19937 generator{2};
  std::vector<double> keys(37);
  std::ranges::generate(keys, [&] { return generator() % 5; });
  std::vector<double> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](double i) { return keys[static_cast<std::size_t>(i)]; });
  CHECK(evaluate(main_of(R"(
    %i = stablehlo.iota dim = 0 : tensor<37xi32>
    %r:2 = "stablehlo.sort"(%x, %i) ({
      ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
        %p = stablehlo.compare GT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %p : tensor<i1>
    }) : (tensor<37xi32>, tensor<37xi32>) -> (tensor<37xi32>, tensor<37xi32>)
    return %r#1 : tensor<37xi32>)",
                         "%x: tensor<37xi32>"),
                 {vector_of(int32, keys)}) == shown(vector_of(int32, order)));
}

TEST_CASE("top_k gives ties to the lower index, and a map may use a constant from outside") {
  CHECK(evaluate(main_of(R"(
    %x = stablehlo.constant dense<[-0.0, 3.0, 0.0, 3.0]> : tensor<4xf32>
    %v, %i = chlo.top_k(%x, k = 3) : tensor<4xf32> -> (tensor<3xf32>, tensor<3xi32>)
    %two = stablehlo.constant dense<2.0> : tensor<f32>
    %m = "stablehlo.map"(%v) ({
      ^bb0(%a: tensor<f32>):
        %b = stablehlo.subtract %two, %a : tensor<f32>
        stablehlo.return %b : tensor<f32>
    }) {dimensions = array<i64: 0>} : (tensor<3xf32>) -> tensor<3xf32>
    return %i, %m : tensor<3xi32>, tensor<3xf32>)")) == "1 3 2 | -1 -1 2");
}

}  // namespace
}  // namespace ulpscope::testing
