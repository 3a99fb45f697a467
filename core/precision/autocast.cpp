#include "precision/autocast.hpp"

#include <algorithm>
#include <array>

#include "codecs/onnx/quantised_operations.hpp"
#include "graph/dataflow.hpp"
#include "ops/table.hpp"
#include "precision/widening.hpp"
#include "precision/word_sources.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

// Operations of formulas, ONNX and StableHLO that have no row of their name, in lower case and with
// no dialect. The lists are those of PyTorch 2.10's ATen/autocast_mode.h, and torchvision's
// rule for its deformable convolution.

bool is_listed_as_float32(std::string_view operation) {
  return is_one_of(operation, {"cumprod",
                               "cumsum",
                               "deformconv",
                               "embedlayernormalization",
                               "exponential",
                               "exponential_minus_one",
                               "globallppool",
                               "groupnormalization",
                               "layernormalization",
                               "log2",
                               "log_plus_one",
                               "logsoftmax",
                               "lpnormalization",
                               "negativeloglikelihoodloss",
                               "power",
                               "reciprocal",
                               "reducel1",
                               "reducel2",
                               "reducelogsumexp",
                               "reduceprod",
                               "reducesum",
                               "reducesumsquare",
                               "resize",
                               "skiplayernormalization",
                               "softmaxcrossentropyloss",
                               "square",
                               "upsample"});
}

/// They hold products, but are on no list.
constexpr auto unlisted_products = std::to_array<std::string_view>({"deformconv", "dft", "stft"});

/// They are on the narrow list even where they hold no product.
constexpr auto narrow_operations = std::to_array<std::string_view>({"einsum", "prelu"});

/// These keep the type of their first operand, and read their weights in float32.
constexpr auto unlisted_norms =
    std::to_array<std::string_view>({"batchnormalization", "instancenormalization",
                                     "rmsnormalization", "simplifiedlayernormalization"});

constexpr auto conversions =
    std::to_array<std::string_view>({"cast", "convert", "bitcast_convert", "dequantizepacked"});

/// Autocast goes by the operation of the file, and not by the steps into which it was lowered.
bool is_float32_operation(const std::string& operation) {
  const Operator* const own = find_operator(operation);
  const Operator* const row =
      own != nullptr ? own : find_operator(text(extension_prefix, operation));
  return row != nullptr ? row->autocasts_to_float32 : is_listed_as_float32(operation);
}

/// Exporters write `group_norm` as an instance norm of the groups, between two reshapes.
bool undoes_grouping(const Origins& origins, const Origin& origin) {
  if (origin.kind != "Reshape" || origin.parents.empty()) {
    return false;
  }
  const Origin& norm = origins[origin.parents[0]];
  return norm.kind == "InstanceNormalization" && norm.shape && norm.shape->rank() == 3 &&
         !norm.parents.empty() && origins[norm.parents[0]].kind == "Reshape";
}

/// StableHLO's spellings of `sum`, `prod`, `cumsum` and `cumprod`.
bool is_listed_fold(std::string_view operation, const Node& node) {
  const auto* const combiner = std::get_if<std::string>(node.attributes.find("combiner"));
  if (combiner == nullptr || (*combiner != "add" && *combiner != "multiply")) {
    return false;
  }
  if (operation != "reduce_window" || node.kind != "ulpscope.reduce_window") {
    return operation == "reduce";
  }
  // Unlike a pool's, each window of a running sum reaches back to the start of its axis.
  const Indices& window = node.list("window_dimensions");
  return std::ranges::equal(window, node.list("padding_low"),
                            [](Index size, Index low) { return low == size - 1; });
}

void widen_to(std::optional<Format>& widest, const Format& format) {
  widest = widest ? wider(*widest, format) : format;
}

/// What has been seen of one origin.
struct Evidence {
  std::string operation;
  /// Conversions and operations on quantised tensors have the types that the file gives them.
  bool is_exempt = false;
  bool is_low = false;
  bool is_float32 = false;
  /// The widest operand that counts in promotion.
  std::optional<Format> widest_tensor;
  /// A tensor with no dimensions counts only where there is no other.
  std::optional<Format> widest_scalar;

  [[nodiscard]] std::optional<Format> format(const Treatment& treatment) const {
    const std::optional<Format>& low = treatment.precision.autocast;
    if (!low || is_exempt) {
      return treatment.precision.base;
    }
    const std::optional<Format> widest = widest_tensor ? widest_tensor : widest_scalar;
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
      const bool is_listed = is_float32_operation(operation);
      const bool is_exempt =
          std::ranges::contains(conversions, operation) || is_quantised_operation(origin.kind);
      evidence_.push_back(
          {.operation = std::move(operation), .is_exempt = is_exempt, .is_float32 = is_listed});
    }
    for (const Origin& origin : *program.origins) {
      if (undoes_grouping(*program.origins, origin)) {
        evidence_[origin.parents[0]].is_float32 = true;
      }
    }
  }

  void run() {
    for (const Node& node : program_.nodes) {
      gather(node);
    }
    for (OriginId id = 0; id < treatments_.size(); ++id) {
      if (Treatment& treatment = treatments_[id]; treatment.precision.autocast) {
        treatment.precision.base = evidence_[id].format(treatment);
        treatment.rounds_operands = evidence_[id].is_low && !evidence_[id].is_exempt;
      }
    }
  }

 private:
  void gather(const Node& node) {
    Evidence& evidence = evidence_[node.origin];
    evidence.is_low |=
        (is_product(node) && !std::ranges::contains(unlisted_products, evidence.operation)) ||
        std::ranges::contains(narrow_operations, evidence.operation) ||
        (evidence.operation == "add" && adds_bias(node));
    evidence.is_float32 |= is_listed_fold(evidence.operation, node);
    for (const NodeId parent : node.parents) {
      const Node& operand = program_.nodes[parent];
      const std::vector<OriginId>& operands = (*program_.origins)[node.origin].parents;
      const bool is_statistic = std::ranges::contains(unlisted_norms, evidence.operation) &&
                                !operands.empty() && operand.origin != operands[0];
      if (operand.origin != node.origin && operand.type.element.is_float() && !is_statistic &&
          !is_number(parent)) {
        const bool is_scalar = source_of(parent).type.shape.rank() == 0;
        widen_to(is_scalar ? evidence.widest_scalar : evidence.widest_tensor,
                 stored_format(operand));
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
