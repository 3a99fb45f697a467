#include "targets.hpp"

#include <array>
#include <functional>

#include "codecs/files.hpp"
#include "codecs/recognition.hpp"
#include "exercise.hpp"
#include "support/argument_error.hpp"

namespace ulpscope::fuzz {
namespace {

/// What is done with an input follows from its bytes, so that a finding can be repeated.
std::size_t hash_of(std::string_view bytes) { return std::hash<std::string_view>{}(bytes); }

template <FileFormat... Formats>
bool test_model(std::string_view bytes) {
  static const std::array plans{
      parse_plan("declared"),
      parse_plan("declared"),
      parse_plan("float16"),
      parse_plan("bfloat16,compute=float32"),
      parse_plan("fp8"),
      parse_plan("mxfp4"),
      parse_plan("bfloat16,round=zero,flush"),
      parse_plan("e4m3,accumulate=float16,round=up,saturate"),
      parse_plan("autocast-float16"),
      parse_plan("float128,order=pairwise"),
      parse_plan("e3m2,accumulate=float16,order=blocks:3,round=stochastic,flush"),
  };
  const FileFormat format = recognise(bytes).format;
  if (((format != Formats) && ...)) {
    return false;
  }
  const std::size_t hash = hash_of(bytes);
  exercise(*read_model(bytes), {}, plans[hash % plans.size()], hash / plans.size());
  return true;
}

/// A file of tensors is read, and then matched and fitted to the inputs of a model.
bool test_tensors(std::string_view bytes) {
  static const std::array models{
      read_model("func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {"
                 "  return %x : tensor<2x3xf32> }"),
      read_model("func.func @main(%x: tensor<1x2xbf16>, %y: tensor<i8>) -> tensor<i8> {"
                 "  return %y : tensor<i8> }"),
      read_model("func.func @main(%a: tensor<3xi1>, %b: tensor<4xui64>) -> tensor<3xi1> {"
                 "  return %a : tensor<3xi1> }"),
  };
  static const Plan declared = parse_plan("declared");
  const File file{.path = "inputs", .bytes = std::string{bytes}};
  if (const Outcome<TensorFile> contents = read_tensors(file)) {
    for (const NamedTensor& tensor : contents->tensors) {
      Flags flags = Flags::none;
      (void)fault_of([&] { (void)in_type(tensor, tensor.own_type(), flags); });
    }
    const std::size_t hash = hash_of(bytes);
    exercise(*models[hash % models.size()], {.given = {{.content = file}}}, declared,
             hash / models.size());
  }
  return true;
}

bool test_plan(std::string_view bytes) {
  static const std::unique_ptr<Source> model = read_model(
      "x = randn((2, 3))\n"
      "w = randn((3, 2))\n"
      "y = softmax(x @ w) + sum(exp(x))\n");
  require(model->model().is_valid(), "the model for plans is invalid");
  Plan plan;
  try {
    plan = parse_plan(bytes);
  } catch (const ArgumentError&) {
    return true;
  }
  (void)describe(plan);
  const std::string spelling = to_text(plan);
  require(to_text(parse_plan(spelling)) == spelling, "a plan's spelling reads back as another");
  require(to_text(parse_plan(to_json(plan))) == spelling, "a plan's file reads back as another");
  try {
    exercise(*model, {}, plan, hash_of(bytes));
  } catch (const ArgumentError&) {  // NOLINT(bugprone-empty-catch): it names a node that is absent.
  }
  return true;
}

}  // namespace

std::span<const Target> targets() {
  static constexpr auto all = std::to_array<Target>({
      {"artifact", test_model<FileFormat::artifact, FileFormat::json_tensors, FileFormat::text>},
      {"stablehlo", test_model<FileFormat::stablehlo>},
      {"onnx", test_model<FileFormat::onnx>, mutate_message},
      {"formula", test_model<FileFormat::formula>},
      {"tokens", test_model<FileFormat::tokens>},
      {"tensors", test_tensors},
      {"plan", test_plan},
  });
  return all;
}

}  // namespace ulpscope::fuzz
