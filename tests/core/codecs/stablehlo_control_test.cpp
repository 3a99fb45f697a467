#include "codecs/artifact/writer.hpp"
#include "codecs/files.hpp"
#include "codecs/modules.hpp"
#include "codecs/stablehlo/writer.hpp"

namespace ulpscope::testing {
namespace {

Tensor scalar(float value) { return float32s({}, {value}); }

/// Halves `start` until it is at most 1, and counts the iterations.
std::string halving(std::string_view start) {
  return text(R"(
    %one = stablehlo.constant dense<1.0> : tensor<f32>
    %half = stablehlo.constant dense<0.5> : tensor<f32>
    %r:2 = stablehlo.while(%v = )",
              start, R"(, %n = %half) : tensor<f32>, tensor<f32>
    cond {
      %c = stablehlo.compare GT, %v, %one : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %c : tensor<i1>
    } do {
      %w = stablehlo.multiply %v, %half : tensor<f32>
      %m = stablehlo.add %n, %one : tensor<f32>
      stablehlo.return %w, %m : tensor<f32>, tensor<f32>
    }
    )");
}

const std::string loop = main_of(halving("%x") + "return %r#0, %r#1 : tensor<f32>, tensor<f32>",
                                 "%x: tensor<f32>, %unused: tensor<f32>");

TEST_CASE("a loop that depends on an argument is unrolled for its value, with a warning") {
  CHECK(places_of(loop) == Texts{"4:5 fixed-trip-count"});
  CHECK(evaluate(loop, {scalar(6), scalar(0)}) == "0.75 | 3.5");
  CHECK(evaluate(loop, {scalar(1), scalar(0)}) == "1 | 0.5");
}

TEST_CASE("a saved loop refuses other values of what it depended on, and only of that") {
  const CheckedProgram program = program_of(loop, {scalar(6), scalar(0)});
  for (const std::string& file : {artifact::write(program), stablehlo::write(program).value()}) {
    const CheckedProgram saved = program_of(file);
    CHECK(outputs_of(saved, {scalar(6), scalar(9)}) == "0.75 | 3.5");
    CHECK(interpret(saved, std::vector{scalar(7), scalar(0)}).error()[0].code ==
          codes::argument_mismatch);
  }
}

TEST_CASE("an endless loop is refused at the limit") {
  const std::vector arguments{scalar(std::numeric_limits<float>::infinity()), scalar(0)};
  CHECK(codes_of(read_model(loop)->specialise(arguments).error())[0] == "limit-exceeded@%r");
}

TEST_CASE("a loop in a branch that is not taken makes no iterations") {
  const std::string module = main_of(R"(%p = stablehlo.is_finite %x : (tensor<f32>) -> tensor<i1>
                 %0 = "stablehlo.if"(%p) ({)" +
                                         halving("%x") + R"(
                   stablehlo.return %r#0 : tensor<f32>
                 }, { stablehlo.return %x : tensor<f32> }) : (tensor<i1>) -> tensor<f32>
                 return %0 : tensor<f32>)",
                                     "%x: tensor<f32>");
  CHECK(evaluate(module, {scalar(std::numeric_limits<float>::infinity())}) == "Infinity");
  CHECK(evaluate(module, {scalar(6)}) == "0.75");
}

TEST_CASE("only the branch that is taken raises flags, and an index out of range takes the last") {
  const std::string module = main_of(R"(
    %0:2 = "stablehlo.case"(%i) ({
      %root = stablehlo.sqrt %x : tensor<f32>
      stablehlo.return %root, %x : tensor<f32>, tensor<f32>
    }, {
      %size = stablehlo.abs %x : tensor<f32>
      stablehlo.return %x, %size : tensor<f32>, tensor<f32>
    }) : (tensor<i32>) -> (tensor<f32>, tensor<f32>)
    return %0#0, %0#1 : tensor<f32>, tensor<f32>)",
                                     "%i: tensor<i32>, %x: tensor<f32>");
  for (const double index : {0, 1, 2, -1}) {
    const std::vector arguments{numbers(IntegerFormat{.is_signed = true, .width = 32}, {}, {index}),
                                scalar(-4)};
    CHECK(evaluate(module, arguments) == (index == 0 ? "NaN | -4" : "-4 | 4"));
    CHECK(interpret(program_of(module), arguments)->flags() ==
          (index == 0 ? Flags::invalid : Flags::none));
  }
}

}  // namespace
}  // namespace ulpscope::testing
