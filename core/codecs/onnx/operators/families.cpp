#include "codecs/onnx/operators/families.hpp"

#include <map>

namespace ulpscope::onnx {
namespace {

std::map<std::string_view, Rule> gather_rules() {
  std::map<std::string_view, Rule> rules;
  for (const auto family :
       {activation_rules, attention_rules, convolution_rules, elementwise_rules, indexing_rules,
        layout_rules, microsoft_rules, normalisation_rules, pooling_rules, product_rules,
        quantisation_rules, reduction_rules, resizing_rules, source_rules, control_rules,
        filter_rules, flex_attention_rules, recurrent_rules, sequence_rules}) {
    for (const Rule& rule : family()) {
      rules.emplace(rule.op_type, rule);
    }
  }
  return rules;
}

}  // namespace

const Rule* find_rule(std::string_view op_type) {
  static const std::map<std::string_view, Rule> rules = gather_rules();
  const auto found = rules.find(op_type);
  return found != rules.end() ? &found->second : nullptr;
}

}  // namespace ulpscope::onnx
