#include "codecs/onnx/schemas.hpp"

#include <algorithm>

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

const Schema& schema_of(const FileNode& node) { return find_rule(node.op_type)->schema; }

void check_attribute(const FileNode& node, const std::string& name, Index opset) {
  // A hint on reusing memory, which many operators once had.
  if (name == "consumed_inputs" && opset < 6) {
    return;
  }
  const std::vector<KnownAttribute>& known = schema_of(node).attributes;
  const auto found = std::ranges::find(known, name, &KnownAttribute::name);
  if (found == known.end()) {
    fail(error(codes::invalid_field, node.op_type, " has the unknown attribute ", in_quotes(name),
               ", and ignoring it could change the result")
             .with_fix("check the model with onnx.checker.check_model"));
  }
  if (opset < found->first_opset || opset > found->last_opset) {
    fail(error(codes::invalid_field, node.op_type, " has the attribute ", name, " in opsets ",
               found->first_opset, " to ", found->last_opset, ", but the model's opset is ", opset)
             .with_fix("change a model's opset with onnx.version_converter, and not by hand"));
  }
}

}  // namespace

void check_opset(Index opset) {
  if (opset > newest_opset) {
    fail(error(codes::unsupported, "the model has opset ", opset, ", and the newest that ulpscope ",
               "knows is ", newest_opset, ". Its operators may have changed their meaning")
             .expecting(text("at most ", newest_opset), opset)
             .with_fix(text("export the model at opset ", newest_opset, " or lower")));
  }
}

void check_against_schema(const FileNode& node, Index opset) {
  if (opset < 1) {
    fail(error(codes::missing_field, "the model imports no opset of the standard domain, so the ",
               "meaning of ", node.op_type, " is not known"));
  }
  const std::size_t most = schema_of(node).most_inputs;
  for (std::size_t place = most; place < node.inputs.size(); ++place) {
    if (!node.inputs[place].empty()) {
      fail(error(codes::parent_count, node.op_type, " has no input number ", place + 1));
    }
  }
  for (const auto& [name, attribute] : node.attributes) {
    check_attribute(node, name, opset);
    if (attribute.is_repeated) {
      fail(error(codes::invalid_field, node.op_type, " has its attribute ", name, " twice"));
    }
  }
}

}  // namespace ulpscope::onnx
