#include "codecs/onnx/folded_activations.hpp"

#include "codecs/onnx/protobuf.hpp"
#include "codecs/onnx/quantised_operations.hpp"
#include "support/text.hpp"

namespace ulpscope::onnx {
namespace {

/// Exporters name a result after its operation: "/net.1/Relu_output_0", "relu_3", "Relu6:0".
bool is_named_after(std::string_view value, std::string_view operation) {
  std::string leaf = lower_case(value.substr(value.rfind('/') + 1));
  constexpr std::string_view filler = "_output";
  if (const std::size_t place = leaf.find(filler); place != std::string::npos) {
    leaf.erase(place, filler.size());
  }
  return leaf.starts_with(lower_case(operation)) &&
         leaf.find_first_not_of("0123456789_:", operation.size()) == std::string::npos;
}

}  // namespace

bool has_folding_producer(std::string_view model_fields) {
  const auto producer = find_field(model_fields, 2);  // producer_name
  return producer && producer->content == "onnx.quantize";
}

bool may_hold_activation(const FileNode& node, std::string_view maker, bool has_folding_producer) {
  if (!node.op_type.ends_with("QuantizeLinear")) {
    return has_folding_producer && is_quantised_operation(node.op_type);
  }
  // That quantiser always writes the zero point.
  if (node.inputs.size() < 3 || node.inputs[2].empty()) {
    return false;
  }
  // The node before a deleted activation takes over the name of its result.
  const std::string& value = node.inputs[0];
  return !is_named_after(value, maker) && (has_folding_producer || is_named_after(value, "Relu"));
}

}  // namespace ulpscope::onnx
