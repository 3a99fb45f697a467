#include "codecs/onnx/operators/families.hpp"

#include <map>

namespace ulpscope::onnx {
namespace {

std::map<std::string_view, Rule> gather_rules() {
  std::map<std::string_view, Rule> rules;
  for (const auto family : {
           activation_rules,
           attention_rules,
           control_rules,
           convolution_rules,
           deformable_rules,
           determinant_rules,
           einsum_rules,
           elementwise_rules,
           filter_rules,
           flex_attention_rules,
           fourier_rules,
           gathering_rules,
           grid_rules,
           layout_rules,
           loss_rules,
           microsoft_rules,
           ngram_rules,
           normalisation_rules,
           pooling_rules,
           product_rules,
           quantisation_rules,
           random_rules,
           recurrent_rules,
           reduction_rules,
           region_rules,
           resizing_rules,
           scattering_rules,
           sequence_rules,
           slice_rules,
           source_rules,
           spectral_filter_rules,
       }) {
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
