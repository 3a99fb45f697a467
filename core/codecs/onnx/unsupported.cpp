#include "codecs/onnx/unsupported.hpp"

#include <algorithm>

#include "codecs/limits.hpp"

namespace ulpscope::onnx {
namespace {

/// Each is a way to the same computation in other operators. The part that is not supported may be
/// the very one that breaks, so none says to leave it out.
std::string advice_on(const OperatorUses& uses) {
  const auto any_starts = [&](std::string_view prefix) {
    return std::ranges::any_of(uses, [&](auto& use) { return use.first.starts_with(prefix); });
  };
  if (any_starts("com.microsoft.")) {
    return "use the model as it was before ONNX Runtime optimised it";
  }
  if (any_starts("ai.onnx.ml.ZipMap") && uses.size() == 1) {
    return "convert the model with the option zipmap=False, which gives the same scores as a "
           "tensor";
  }
  if (any_starts("ai.onnx.ml.")) {
    return "convert the model to tensor operators, as Hummingbird does";
  }
  if (any_starts("Random") || any_starts("Bernoulli") || any_starts("Multinomial")) {
    return "export the model with its noise as an input, so that every plan sees the same draws";
  }
  return "export the model with these operators decomposed into standard ones, or define each as a "
         "function of the model";
}

}  // namespace

Diagnostic unsupported_operators(const OperatorUses& uses, const Origins& origins) {
  std::vector<std::string> counts;
  OriginId first = origins.size();
  for (const auto& [op_type, nodes] : uses) {
    counts.push_back(text(op_type, " (", counted(std::ssize(nodes), "node"), ")"));
    first = std::min(first, nodes[0]);
  }
  return error(codes::unsupported, "the model uses ", counted(std::ssize(counts), "operator"),
               counts.size() == 1 ? " that is" : " that are",
               " not supported: ", listed(counts, "and", max_errors))
      .with_fix(advice_on(uses))
      .at(origins[first]);
}

}  // namespace ulpscope::onnx
