// The usual ways out of a format's range. The search has confirmed the node, so it remains to see
// what that node computes.

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/damage.hpp"
#include "analysis/doubles.hpp"
#include "analysis/search/sightings.hpp"
#include "analysis/stories/story.hpp"
#include "engine/costs.hpp"
#include "ops/table.hpp"
#include "support/figures.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

using StepTest = std::function<bool(const Node&)>;

bool is_exponential(const Node& node) { return node.kind == "exp"; }

bool multiplies_by_itself(const Node& node) {
  return node.kind == "mul_elem" && node.parents[0] == node.parents[1];
}

class Overflow {
 public:
  Overflow(Inquiry& inquiry, OriginId origin)
      : inquiry_{inquiry},
        program_{*inquiry.program},
        origin_{origin},
        result_{inquiry.column.nodes[origin].result} {}

  std::optional<Story> story() {
    if (result_.beyond() == 0) {
      return is_norm() ? std::optional{squares(largest_operand())} : std::nullopt;
    }
    if (origins()[origin_].parents.empty()) {
      return result_.count == 1 && leads_to_softmax(mask_reach) ? std::optional{mask()}
                                                                : std::nullopt;
    }
    if (has_step(is_exponential) || sums_exponentials()) {
      return exponential();
    }
    if (has_step(multiplies_by_itself) || has_kind("pow")) {
      const double largest = largest_operand();
      const bool is_square = std::abs((largest * largest / result_.largest) - 1) < 0.1;
      return is_square ? std::optional{squares(largest)} : std::nullopt;
    }
    const bool adds = has_kind("add") || has_kind("sub");
    const bool is_product =
        has_step([&](const Node& node) { return product_terms(program_, node).has_value(); });
    if (leads_to_softmax(scores_reach) && (adds || is_product)) {
      return adds && largest_operand() >= result_.limit() ? mask() : scores();
    }
    return adds || is_product ? std::optional{activations()} : std::nullopt;
  }

 private:
  /// Scores are scaled and masked on their way to a softmax, and a mask is shaped before that.
  static constexpr int scores_reach = 4;
  static constexpr int mask_reach = 6;

  [[nodiscard]] const Origins& origins() const { return *program_.origins; }

  [[nodiscard]] bool has_step(const StepTest& is_step) const {
    return std::ranges::any_of(
        program_.nodes, [&](const Node& node) { return node.origin == origin_ && is_step(node); });
  }

  [[nodiscard]] bool has_kind(std::string_view kind) const {
    return has_step([&](const Node& node) { return node.kind == kind; });
  }

  [[nodiscard]] bool is_norm() const {
    return lower_case(origins()[origin_].kind).contains("norm") && has_step(has_sums);
  }

  [[nodiscard]] bool sums_exponentials() const {
    const auto is_term = [&](const Node& node) {
      return is_exponential(node) && descends_from(origins(), origin_, node.origin, 1);
    };
    return has_step(has_sums) && std::ranges::any_of(program_.nodes, is_term);
  }

  [[nodiscard]] bool leads_to_softmax(int steps) const {
    return std::ranges::any_of(program_.nodes, [&](const Node& node) {
      return node.kind == "softmax" && descends_from(origins(), node.origin, origin_, steps);
    });
  }

  /// The largest finite magnitude that the node reads in the plan's run.
  double largest_operand() {
    double largest = 0;
    const auto add = [&](double value) {
      largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    };
    visit_results(inquiry_, {&origin_, 1}, [&](const Sighting& sighting) {
      for (const Seen& operand : sighting.operands) {
        for_each_double(add, operand.planned);
      }
      return true;
    });
    return largest;
  }

  [[nodiscard]] Story squares(double largest) const {
    return {.kind = Story::Kind::squares,
            .origin = origin_,
            .message = text("Values of up to ", figure(largest), " are squared",
                            result_.beyond() > 0 ? "" : " and summed", ", and ", *result_.format,
                            " ends at the square of ", figure(std::sqrt(result_.limit())), "."),
            .remedy =
                "Take the squares and their sum in float32, as with x.float().pow(2).mean(), or "
                "divide by the largest magnitude before squaring.",
            .magnitude = largest};
  }

  [[nodiscard]] Story mask() const {
    return {.kind = Story::Kind::mask,
            .origin = origin_,
            .message =
                "A number that masks scores for a softmax becomes infinite, and then "
                "zero times it, or a row that is all masked, gives NaN.",
            .remedy =
                "Put torch.finfo(x.dtype).min in place of the masked scores, as masked_fill does, "
                "and neither add it to them nor multiply by it.",
            .magnitude = result_.largest};
  }

  [[nodiscard]] Story scores() const {
    return {.kind = Story::Kind::scores,
            .origin = origin_,
            .message = text("Scores reach ", figure(result_.largest),
                            " on their way to a softmax, which needs only their differences."),
            .remedy =
                "Scale the queries before their product with the keys, or compute the scores and "
                "the softmax in float32, as fused attention does.",
            .magnitude = result_.largest};
  }

  [[nodiscard]] Story exponential() const {
    return {.kind = Story::Kind::exponential,
            .origin = origin_,
            .message = text("Exponentials are taken of large numbers, and ", *result_.format,
                            " ends at e to the power ", figure(std::log(result_.limit())), "."),
            .remedy =
                "Subtract the largest before the exponential, or call softmax, logsumexp or "
                "softplus, which need no large value.",
            .magnitude = result_.largest};
  }

  [[nodiscard]] Story activations() const {
    return {.kind = Story::Kind::activations,
            .origin = origin_,
            .message = text("The values themselves are ", figure(result_.largest / result_.limit()),
                            " times too large for ", *result_.format,
                            ", so computing them more precisely does not help."),
            .remedy =
                "Store them in bfloat16 or float32 until they are small again. Where only norms "
                "read them, divide the weights that write them by a power of two.",
            .magnitude = result_.largest,
            .ratio = result_.largest / result_.limit()};
  }

  Inquiry& inquiry_;
  const Program& program_;
  OriginId origin_;
  const RangeUse& result_;
};

}  // namespace

std::optional<Story> find_overflow_story(Inquiry& inquiry, OriginId suspect) {
  const NodeStatistics& node = inquiry.column.nodes[suspect];
  // Operands that a scale clips are another matter.
  if (!node.result.format || node.result.levels || node.operands.beyond() > 0) {
    return std::nullopt;
  }
  return Overflow{inquiry, suspect}.story();
}

std::optional<Story> find_lost_epsilon(const Inquiry& inquiry, OriginId suspect) {
  const std::vector<LostMargin> margins =
      find_lost_margins(*inquiry.program, inquiry.column.treatments);
  const auto margin = std::ranges::find(margins, suspect, &LostMargin::constant);
  return margin != margins.end() ? std::optional{story_of(*margin)} : std::nullopt;
}

Story story_of(const LostMargin& margin) {
  const double least_normal = std::ldexp(1, margin.format.min_exponent());
  return {
      .kind = Story::Kind::margin,
      .origin = margin.fails_in,
      .message = text("The constant was there to keep a value away from ", figure(margin.rounded),
                      ", and the margin is finer than ", margin.format, " can hold."),
      .remedy = margin.rounded == 0
                    ? text("Apply the epsilon in float32, or raise it to at least ",
                           figure(least_normal), ", which is torch.finfo(x.dtype).tiny.")
                    : "Take the margin from the type, as torch.finfo(x.dtype).eps, or use a form "
                      "that needs none, such as logsigmoid of the logits.",
      .magnitude = margin.rounded};
}

}  // namespace ulpscope
