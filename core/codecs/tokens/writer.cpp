#include "codecs/tokens/writer.hpp"

#include "codecs/artifact/arithmetic.hpp"
#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/node_attributes.hpp"
#include "codecs/artifact/tensors.hpp"
#include "codecs/splat.hpp"
#include "codecs/tokens/skeleton.hpp"

namespace ulpscope::tokens {
namespace {

std::string write_region(const Program& region);

/// Nothing, one word for all the elements, or a word for each.
std::string write_weight(const std::optional<Tensor>& value) {
  if (!value) {
    return "null";
  }
  return value->element_count() > 0 && is_splat(*value) ? value->at(0).decimal()
                                                        : artifact::write_words(*value);
}

std::string write_operation(const Operation& operation) {
  const Node& node = operation.node;
  ObjectWriter writer;
  writer.add_string("kind", node.kind).add("arity", text(operation.arity));
  writer.add("dtype", artifact::write_dtype(node.type.element)).add("shape", text(node.type.shape));
  artifact::write_attributes(writer, node, write_region);
  if (node.arithmetic != ArithmeticSettings{}) {
    writer.add("arithmetic", artifact::write_arithmetic(node.arithmetic));
  }
  if (operation.is_setting) {
    writer.add("setting", "true");
  }
  if (!operation.weights.empty()) {
    ObjectWriter weights;
    for (const auto& [name, value] : operation.weights) {
      weights.add(name, write_weight(value));
    }
    writer.add("weights", weights.finish());
  }
  return writer.finish();
}

std::string write_token(const Token& token) {
  const auto* const reference = std::get_if<Reference>(&token);
  return reference != nullptr ? ObjectWriter{}.add("ref", text(reference->index)).finish()
                              : write_operation(std::get<Operation>(token));
}

std::string write_region(const Program& region) {
  const Skeleton skeleton = skeleton_of(region);
  return ObjectWriter{}
      .add("inputs", json_array(skeleton.inputs, write_operation))
      .add("tokens", json_array(skeleton.tokens, write_token))
      .finish();
}

}  // namespace

std::string write(const Program& program) {
  const Skeleton skeleton = skeleton_of(program);
  return text("{\n  \"format\": ", json_string(format_name),
              ",\n  \"inputs\": ", json_array_in_lines(skeleton.inputs, write_operation),
              ",\n  \"tokens\": ", json_array_in_lines(skeleton.tokens, write_token), "\n}\n");
}

}  // namespace ulpscope::tokens
