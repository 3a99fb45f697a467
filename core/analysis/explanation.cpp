#include "analysis/explanation.hpp"

#include <cmath>
#include <map>
#include <set>

#include "engine/execution.hpp"
#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "number/scalar.hpp"
#include "ops/factors.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

/// Beyond those of sums, which limit themselves.
constexpr std::size_t most_stories = 2048;

/// The decimal of a huge or tiny number would take long to write out, and be cut anyway.
bool is_moderate(const Format& format, const Word& word) {
  return !format.is_finite(word) || format.is_zero(word) ||
         std::abs(format.leading_exponent(word)) < 1100;
}

/// For a rounding to integers or to a table. What is clipped has one neighbour, and steps of 1.
RoundingDetail detail_between(const ScalarStep& step, const std::array<Word, 2>& neighbours) {
  constexpr Format real = formats::float64;
  const auto value_of = [&](const Word& word) {
    return scalar::to_double(
        real, cast_exactly(step.result.type, real, word, Rounding::nearest_even).word);
  };
  const Word exact = step.precise->word;
  const double loss = value_of(step.result.word) - scalar::to_double(real, exact);
  const double gap = value_of(neighbours[1]) - value_of(neighbours[0]);
  const Word shown = scalar::cast(real, formats::float32, exact, Rounding::nearest_even).word;
  return {.exact = shortest_decimal(formats::float32, shown),
          .is_whole = loss == 0,
          .below = neighbours[0],
          .above = neighbours[1],
          .loss = loss,
          .loss_in_ulps = gap > 0 ? loss / gap : loss};
}

std::optional<RoundingDetail> detail_of(const ScalarStep& step) {
  constexpr std::size_t longest_decimal = 32;
  constexpr int extra_bits = 24;
  if (!step.precise || !step.precise->type.format().is_finite(step.precise->word)) {
    return std::nullopt;
  }
  if (step.neighbours) {
    return detail_between(step, *step.neighbours);
  }
  const Format& wide = step.precise->type.format();
  const Format& format = step.result.type.format();
  // A set last bit stands for the digits that were cut off.
  const Word exact = step.is_complete ? step.precise->word : step.precise->word.with_bit(0);
  const auto in = [&](const Format& target, Rounding rounding) {
    return scalar::cast(wide, target, exact, rounding).word;
  };
  RoundingDetail detail{.below = in(format, Rounding::toward_negative),
                        .above = in(format, Rounding::toward_positive)};

  detail.exact = step.is_complete && is_moderate(wide, exact) ? exact_decimal(wide, exact) : "";
  if (detail.exact.empty() || detail.exact.size() > longest_decimal) {
    const Format shown = Format::standard(wide.exponent_bits, format.fraction_bits + extra_bits);
    detail.exact = shortest_decimal(shown, in(shown, Rounding::nearest_even));
    detail.is_whole = false;
  }

  const Word chosen = scalar::cast(format, wide, step.result.word, Rounding::nearest_even).word;
  const Word loss = scalar::subtract(wide, chosen, exact, Rounding::nearest_even).word;
  detail.loss = scalar::to_double(wide, loss);
  if (!wide.is_zero(exact)) {
    const int exponent = std::max(wide.leading_exponent(exact), format.min_exponent());
    detail.loss_in_ulps = std::ldexp(detail.loss, format.fraction_bits - exponent);
  }
  return detail;
}

/// Widening, as to the format that a node computes in, tells nothing.
bool is_trivial(const ScalarStep& step) {
  const ElementType& from = step.operands[0].type;
  return step.operation == "cast" && from.is_float() && step.result.type.is_float() &&
         step.result.type.format().holds(from.format()) && step.flags == Flags::none;
}

bool fails(const ScalarStep& step) {
  return without(step.flags, Flags::inexact | Flags::underflow) != Flags::none;
}

bool gives_no_number(const ScalarStep& step) {
  const auto& [type, word] = step.result;
  return type.is_float() && !type.format().is_finite(word);
}

class Explainer {
 public:
  Explainer(const RunnableProgram& program, std::span<const Tensor> arguments)
      : program_{*program}, run_{program, arguments} {}

  /// Computes the planned nodes of one origin, from `first` to `last`, once more while recording.
  Tensor record(NodeId first, NodeId last) {
    const OriginId origin = program_.nodes[last].origin;
    for (NodeId id = first; id <= last; ++id) {
      const Node& node = program_.nodes[id];
      if (node.origin != origin) {
        continue;
      }
      quantises_ = quantises_ || !ops::quantised_operands(program_, node).empty();
      const Tensor& value = run_.advance_to(id);
      const std::vector<Tensor> operands =
          mapped(node.parents, [&](NodeId parent) { return tagged(parent); });
      Arithmetic arithmetic{node.arithmetic, Path::fastest, &recording_};
      values_.emplace(id, node.kind == "input" ? as_source(id, value)
                                               : evaluate_node(program_, id, operands, arithmetic));
    }
    return values_.at(last);
  }

  /// Entries were made in the order computed, so that is also the order of their tags.
  [[nodiscard]] std::map<Tag, Recording::Story> stories_behind(const Tag& result,
                                                               Explanation& explanation) const {
    std::map<Tag, Recording::Story> stories;
    for (std::set<Tag> waiting{result}; !waiting.empty();) {
      const Tag tag = waiting.extract(std::prev(waiting.end())).value();
      Recording::Story story = recording_.tell(tag);
      // Past the limit, only a NaN or an infinity is followed, back to the step that made it.
      const bool has_room = stories.size() < most_stories;
      if (has_room || std::ranges::any_of(story.steps, gives_no_number)) {
        waiting.insert(story.sources.begin(), story.sources.end());
      }
      if (has_room && quantises_) {
        waiting.insert(story.factors.begin(), story.factors.end());
      }
      if (has_room || std::ranges::any_of(story.steps, fails)) {
        stories.emplace(tag, std::move(story));
      } else {
        ++explanation.omitted_steps;
      }
    }
    return stories;
  }

  void tell(const Tag& result, Explanation& explanation) const {
    for (const auto& [tag, story] : stories_behind(result, explanation)) {
      if (const auto source = sources_.find(tag.entry); source != sources_.end()) {
        const auto& [origin, tensor] = source->second;
        explanation.operands.push_back(
            {origin, tag.element, {tensor.element_type(), tensor.at(tag.element)}});
      }
      for (const ScalarStep& step : story.steps) {
        if (!is_trivial(step)) {
          explanation.steps.push_back({step, detail_of(step)});
        }
      }
      explanation.omitted_steps += story.omitted_steps;
      if (story.block &&
          (!explanation.block || std::abs(story.block->loss) > std::abs(explanation.block->loss))) {
        explanation.block = story.block;
      }
      if (story.stall &&
          (!explanation.stall || story.stall->lost_terms > explanation.stall->lost_terms)) {
        explanation.stall = story.stall;
      }
    }
  }

 private:
  Tensor tagged(NodeId id) {
    if (!values_.contains(id)) {
      values_.emplace(id, as_source(id, run_.value(id)));
    }
    return values_.at(id);
  }

  Tensor as_source(NodeId id, const Tensor& value) {
    sources_.emplace(recording_.size(), std::pair{program_.nodes[id].origin, value});
    return recording_.add(value, {});
  }

  const Program& program_;
  Execution run_;
  Recording recording_;
  /// A quantised product loses most before its sum, so its factors are told too.
  bool quantises_ = false;
  std::map<NodeId, Tensor> values_;
  /// By entry of the recording.
  std::map<std::size_t, std::pair<OriginId, Tensor>> sources_;
};

/// A constant was rounded as the plan was applied, and not in the run.
ScalarStep rounding_of_constant(const Weight& weight, Index element, const Element& result) {
  const Tensor& given = weight.unrounded ? *weight.unrounded : weight.value;
  const auto cast =
      ScalarOperation::cast(given.element_type(), result.type, Rounding::nearest_even);
  const std::array operand{given.at(element)};
  return cast.describe(operand, {result.word, cast.plain(operand).flags});
}

}  // namespace

std::string readable_decimal(const Element& element) {
  constexpr std::size_t few_digits = 12;
  const auto& [type, word] = element;
  const bool is_short = !type.is_float() || is_moderate(type.format(), word);
  const std::string exact = is_short ? to_decimal(type, word, true) : "";
  return is_short && exact.size() <= few_digits ? exact : to_decimal(type, word);
}

Explanation explain_element(const Program& declared, const Planned& planned,
                            std::span<const Tensor> arguments, NodeId node, Index element) {
  // Of an origin that was unrolled, only this copy is told.
  NodeId first = 0;
  for (NodeId earlier = 0; earlier < node && declared.nodes[node].frame != nullptr; ++earlier) {
    first = planned.stored[earlier] ? *planned.stored[earlier] + 1 : first;
  }
  Explainer explainer{planned.program, arguments};
  const Tensor result = explainer.record(first, *planned.stored[node]);
  Explanation explanation{.value = {result.element_type(), result.at(element)}};
  if (const auto tag = Recording::tag_of(result, element)) {
    explainer.tell(*tag, explanation);
  } else if (declared.nodes[node].kind == "const" && result.element_type().is_float()) {
    const ScalarStep step =
        rounding_of_constant(declared.weights_of(node).at("value"), element, explanation.value);
    explanation.steps.push_back({step, detail_of(step)});
  }
  const auto failure = std::ranges::find_if(explanation.steps, fails, &ExplainedStep::step);
  if (failure != explanation.steps.end()) {
    explanation.failed_step = failure - explanation.steps.begin();
  }
  return explanation;
}

}  // namespace ulpscope
