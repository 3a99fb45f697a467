#include "precision/autocast.hpp"

#include <algorithm>
#include <array>

#include "graph/dataflow.hpp"
#include "precision/products.hpp"
#include "precision/widening.hpp"
#include "precision/word_sources.hpp"

namespace ulpscope {
namespace {

// Operations as artifacts, ONNX and StableHLO name them, in lower case and with no dialect.

constexpr auto float32_operations = std::to_array<std::string_view>({
    "cumsum",
    "exp",
    "exponential",
    "exponential_minus_one",
    "hard_masked_softmax",
    "inv",
    "layernorm",
    "layernormalization",
    "log",
    "log_plus_one",
    "logsoftmax",
    "mse_loss",
    "pow",
    "power",
    "reciprocal",
    "reduce_sum",
    "reducesum",
    "rmsnormalization",
    "rsqrt",
    "safe_log",
    "softmax",
    "softplus",
    "sum",
    "tan",
});

/// These keep the type of their first operand, and read their statistics in float32.
constexpr auto channel_norms =
    std::to_array<std::string_view>({"batchnormalization", "instancenormalization"});

constexpr auto conversions = std::to_array<std::string_view>(
    {"cast", "convert", "quantizelinear", "dequantizelinear", "bitcast_convert"});

/// What has been seen of one origin.
struct Evidence {
  std::string operation;
  bool is_low = false;
  bool is_float32 = false;
  /// The widest operand that counts in promotion.
  std::optional<Format> widest;

  [[nodiscard]] std::optional<Format> format(const Treatment& treatment) const {
    const std::optional<Format>& low = treatment.precision.autocast;
    if (!low || std::ranges::contains(conversions, operation)) {
      return treatment.precision.base;
    }
    // Autocast leaves float64 alone.
    if (widest && !formats::float32.holds(*widest)) {
      return widest;
    }
    return is_low ? low : (is_float32 ? formats::float32 : widest);
  }
};

class Resolver {
 public:
  Resolver(const Program& program, Treatments& treatments)
      : program_{program},
        treatments_{treatments},
        is_constant_{find_constants(program)},
        word_sources_(find_word_sources(program)) {
    for (const Origin& origin : *program.origins) {
      std::string operation = lower_case(origin.kind.substr(origin.kind.rfind('.') + 1));
      const bool is_listed = std::ranges::contains(float32_operations, operation);
      evidence_.push_back({.operation = std::move(operation), .is_float32 = is_listed});
    }
  }

  void run() {
    for (const Node& node : program_.nodes) {
      gather(node);
    }
    for (OriginId id = 0; id < treatments_.size(); ++id) {
      if (Treatment& treatment = treatments_[id]; treatment.precision.autocast) {
        treatment.precision.base = evidence_[id].format(treatment);
        treatment.rounds_operands = evidence_[id].is_low;
      }
    }
  }

 private:
  void gather(const Node& node) {
    Evidence& evidence = evidence_[node.origin];
    evidence.is_low |= is_product(node) || (evidence.operation == "add" && adds_bias(node));
    evidence.is_float32 |= evidence.operation == "reduce" && node.attributes.has("combiner") &&
                           node.choice("combiner") == "add";
    for (const NodeId parent : node.parents) {
      const Node& operand = program_.nodes[parent];
      const std::vector<OriginId>& operands = (*program_.origins)[node.origin].parents;
      const bool is_statistic = std::ranges::contains(channel_norms, evidence.operation) &&
                                !operands.empty() && operand.origin != operands[0];
      if (operand.origin != node.origin && operand.type.element.is_float() && !is_statistic &&
          !is_number(parent)) {
        const Format format = stored_format(operand);
        evidence.widest = evidence.widest ? wider(*evidence.widest, format) : format;
      }
    }
  }

  [[nodiscard]] Format stored_format(const Node& node) const {
    Treatment treatment = treatments_[node.origin];
    treatment.precision.base = evidence_[node.origin].format(treatment);
    return treatment.stored(node.type.element.format());
  }

  [[nodiscard]] const Node& source_of(NodeId id) const { return program_.nodes[word_sources_[id]]; }

  /// What was a Python number before export does not promote a tensor.
  [[nodiscard]] bool is_number(NodeId id) const {
    return is_constant_[id] && source_of(id).type.shape.rank() == 0;
  }

  /// Exporters split a linear layer in two, but to autocast it is one operation.
  [[nodiscard]] bool adds_bias(const Node& node) const {
    const auto is_bias = [&](NodeId id) {
      return is_constant_[id] && source_of(id).type.shape.rank() == 1;
    };
    const auto is_layer = [&](NodeId id) {
      const Node& product = source_of(id);
      return is_product(product) && product.parents.size() == 2 && is_constant_[product.parents[1]];
    };
    return std::ranges::any_of(node.parents, is_bias) &&
           std::ranges::any_of(node.parents, is_layer);
  }

  const Program& program_;
  Treatments& treatments_;
  std::vector<bool> is_constant_;
  NodeIds word_sources_;
  std::vector<Evidence> evidence_;
};

}  // namespace

void resolve_autocast(const Program& program, Treatments& treatments) {
  if (std::ranges::any_of(treatments, [](const Treatment& treatment) {
        return treatment.precision.autocast.has_value();
      })) {
    Resolver{program, treatments}.run();
  }
}

}  // namespace ulpscope
