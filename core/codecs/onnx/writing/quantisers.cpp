#include "codecs/onnx/writing/quantisers.hpp"

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"
#include "codecs/onnx/writing/upgrade.hpp"
#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "ops/quantising/levels.hpp"

namespace ulpscope::onnx {
namespace {

/// A block may reach past the end of its line, so one of this length is any line whole.
constexpr Index longest_line = Index{1} << 24;

FileAttributes spread_attributes(OpsetChoice& opset, std::optional<Index> axis, Index block_size) {
  FileAttributes attributes;
  if (axis) {
    opset.require(13, "a scale for each channel");
    attributes["axis"] = integer_attribute(*axis);
  }
  if (block_size > 0) {
    opset.require(21, "a scale for each group or token");
    attributes["block_size"] = integer_attribute(block_size);
  }
  return attributes;
}

class ActivationQuantiser {
 public:
  ActivationQuantiser(Drafter& drafter, const std::string& x, const Quantisation& quantisation,
                      const SummedAxis& summed)
      : drafter_{drafter},
        x_{x},
        quantisation_{quantisation},
        type_{code_type(quantisation.element)},
        summed_{summed},
        is_by_line_{quantisation.scaling == Scaling::channel} {}

  std::string run() {
    drafter_.opset().require_type(type_);
    if (quantisation_.scaling == Scaling::tensor && type_ == uint8) {
      return dequantised(dynamic_codes(), {});
    }
    const FileAttributes spread = is_by_line_
                                      ? spread_attributes(drafter_.opset(), summed_.axis,
                                                          summed_.extent.value_or(longest_line))
                                      : FileAttributes{};
    std::vector<std::string> operands = parameters();
    operands.insert(operands.begin(), x_);
    FileAttributes attributes = spread;
    if (operands.size() == 2) {
      attributes["output_dtype"] = integer_attribute(data_type_of(type_));
    }
    if (type_.is_float() && !quantisation_.is_dynamic() && !quantisation_.saturates) {
      attributes["saturate"] = integer_attribute(0);
    }
    operands[0] = drafter_.add(x_ + "_quantized", "QuantizeLinear", operands, attributes);
    return dequantised(operands, spread);
  }

 private:
  std::string dequantised(const std::vector<std::string>& operands, const FileAttributes& spread) {
    return drafter_.add(x_ + "_dequantized", "DequantizeLinear", operands, spread);
  }

  std::vector<std::string> dynamic_codes() {
    drafter_.opset().require(11, "a scale that follows the values");
    std::vector outputs{drafter_.fresh(x_ + "_quantized"), drafter_.fresh(x_ + "_scale"),
                        drafter_.fresh(x_ + "_zero_point")};
    drafter_.append({{.name = drafter_.fresh(x_ + "/DynamicQuantizeLinear"),
                      .op_type = "DynamicQuantizeLinear",
                      .inputs = {x_},
                      .outputs = outputs}});
    return outputs;
  }

  /// The scale, and then any zero point.
  std::vector<std::string> parameters() {
    if (!quantisation_.is_dynamic()) {
      const std::string scale = quantisation_.scale.empty() ? "1" : quantisation_.scale;
      const Word word = parse_decimal(formats::float32, scale, Rounding::nearest_even)->word;
      return {drafter_.add_constant(x_ + "_scale", Tensor::scalar(formats::float32, word)),
              fixed_zero_point()};
    }
    drafter_.opset().require(13, "a scale that follows the values");
    if (quantisation_.has_zero_point()) {
      const std::string low = step("Min", {reduced("ReduceMin", x_), number(0)});
      const std::string high = step("Max", {reduced("ReduceMax", x_), number(0)});
      const std::string scale = scale_for(step("Sub", {high, low}));
      const std::string steps = step("Round", {step("Div", {step("Neg", {low}), scale})});
      return {scale, drafter_.add(x_ + "_zero_point", "Cast", {steps},
                                  {{"to", integer_attribute(data_type_of(type_))}})};
    }
    const std::string scale = scale_for(reduced("ReduceMax", step("Abs", {x_})));
    return is_by_line_ ? std::vector{scale} : std::vector{scale, fixed_zero_point()};
  }

  std::string fixed_zero_point() {
    const Word word{static_cast<std::uint64_t>(quantisation_.zero_point.value_or(0))};
    return drafter_.add_constant(x_ + "_zero_point", Tensor::scalar(type_, word));
  }

  /// Where all values are 0, it is 1.
  std::string scale_for(const std::string& spread) {
    const double top = type_.is_float()
                           ? scalar::to_double(type_.format(), type_.format().largest())
                           : ops::integer_range(quantisation_).second;
    const std::string scale = step("Div", {spread, number(static_cast<float>(top))});
    return drafter_.add(x_ + "_scale", "Where",
                        {step("Equal", {scale, number(0)}), number(1), scale});
  }

  std::string reduced(std::string_view op_type, const std::string& values) {
    std::string result = drafter_.fresh(text(x_, '_', lower_case(op_type)));
    NewNode node{{.name = drafter_.fresh(text(result, '/', op_type)),
                  .op_type = text(op_type),
                  .inputs = {values},
                  .outputs = {result},
                  .attributes = {{"keepdims", integer_attribute(is_by_line_ ? 1 : 0)}}}};
    if (is_by_line_) {
      node.attributes["axes"] = list_attribute({summed_.axis});
    }
    append_upgraded(drafter_, std::move(node), 13);
    return result;
  }

  std::string step(std::string_view op_type, std::vector<std::string> operands) {
    return drafter_.add(text(x_, '_', lower_case(op_type)), op_type, std::move(operands));
  }

  std::string number(float value) {
    const Tensor scalar = ops::float32_scalar(value);
    const std::string stem = "number_" + to_decimal(formats::float32, scalar.at(0));
    return drafter_.once(stem, [&] { return drafter_.add_constant(stem, scalar); });
  }

  Drafter& drafter_;
  const std::string& x_;
  const Quantisation& quantisation_;
  ElementType type_;
  SummedAxis summed_;
  bool is_by_line_;
};

}  // namespace

std::string add_quantised_weight(Drafter& drafter, const std::string& stem, const std::string& key,
                                 const StoredWeight& weight) {
  const ElementType& type = weight.codes.type.element;
  drafter.opset().require_type(type);
  // All the branches share it. ONNX Runtime fails to load a DequantizeLinear before a MatMul whose
  // codes lie in an outer graph, so the node goes there too.
  Drafter::Scope& outermost = drafter.scopes()[0];
  std::string& result = outermost.made["weight " + key];
  if (!result.empty()) {
    return result;
  }
  const auto stored = [&](std::string_view part, const TensorStream& data) {
    return drafter.add_weight(text(stem, '_', part), data);
  };
  NewNode node{{.op_type = "DequantizeLinear"}};
  if (type.is_float() && type.width() >= 16) {
    node.op_type = "Cast";
    node.inputs = {stored(to_text(type), weight.codes)};
    node.attributes = {{"to", integer_attribute(data_type_of(formats::float32))}};
  } else {
    node.inputs = {stored("quantized", weight.codes),
                   stored("scale", weight.scales.value_or(stream_of(ops::float32_scalar(1))))};
    if (weight.zero_points) {
      node.inputs.push_back(stored("zero_point", *weight.zero_points));
    }
    node.attributes = spread_attributes(drafter.opset(), weight.axis, weight.block_size);
  }
  result = drafter.fresh(stem + "_dequantized");
  node.name = drafter.fresh(text(result, '/', node.op_type));
  node.outputs = {result};
  outermost.graph.nodes.push_back(std::move(node));
  return result;
}

std::optional<std::string> obstacle_to_activation(const Quantisation& quantisation) {
  if (quantisation.group_length() > 0) {
    return "no operator finds the scales of an activation's groups";
  }
  const bool clips = !quantisation.is_dynamic() || quantisation.has_zero_point();
  if (clips && code_type(quantisation.element) != quantisation.element) {
    return "QuantizeLinear clips only to 2, 4, 8 or 16 bits";
  }
  return std::nullopt;
}

std::string add_quantised_activation(Drafter& drafter, const std::string& x,
                                     const Quantisation& quantisation, const SummedAxis& summed) {
  return ActivationQuantiser{drafter, x, quantisation, summed}.run();
}

}  // namespace ulpscope::onnx
