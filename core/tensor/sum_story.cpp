#include "tensor/sum_story.hpp"

namespace ulpscope {
namespace {

constexpr Index steps_kept = 4096;

/// Follows the additions of a sum, and finds the longest run of them that changed nothing.
class StallFinder {
 public:
  void hear(Index step, const ElementType& type, ScalarOperation::Words operands, const Word& sum,
            Index term) {
    if (!type.is_float() || type.format().is_zero(operands[1])) {
      return;
    }
    if (sum != operands[0] || !type.format().is_finite(sum)) {
      current_.reset();
      return;
    }
    if (!current_) {
      current_ = {{term, {type, sum}, 0}, step};
    }
    // One lost term is ordinary rounding.
    if (++current_->stall.lost_terms > (longest_ ? longest_->stall.lost_terms : 1)) {
      longest_ = current_;
    }
  }

  [[nodiscard]] std::optional<Stall> stall() const {
    return longest_.transform([](const Run& run) { return run.stall; });
  }
  [[nodiscard]] bool begins_at(Index step) const {
    return longest_ && longest_->first_step == step;
  }

 private:
  struct Run {
    Stall stall;
    Index first_step;
  };

  std::optional<Run> current_;
  std::optional<Run> longest_;
};

/// The tags of those factors of one term that are a NaN or an infinity.
std::vector<Tag> factors_not_finite(const Contraction& contraction, const Tensor& lhs,
                                    const Tensor& rhs, Index element, Index term) {
  const Index terms = std::ssize(contraction.lhs.terms);
  const Index rows = std::ssize(contraction.lhs.lines);
  const Index columns = std::ssize(contraction.rhs.lines);
  const Index row = element / columns;
  const Index column = ((row / rows) * columns) + (element % columns);
  std::vector<Tag> tags;
  const auto add = [&](const Tensor& factors, Index line) {
    const Index place = (line * terms) + term;
    const std::optional<Tag> tag = Recording::tag_of(factors, place);
    if (tag && !factors.element_type().format().is_finite(factors.at(place))) {
      tags.push_back(*tag);
    }
  };
  add(lhs, row);
  add(rhs, column);
  return tags;
}

}  // namespace

Recording::Story tell_sum(const OrderedSum& sum, const Tensor& lhs, const Tensor& rhs,
                          Index element) {
  // Describing a step is costly, so a first pass finds out which are worth it.
  StallFinder finder;
  std::optional<Index> failed_step;
  std::optional<Index> failed_term;
  Index count = 0;
  std::ignore = sum.compute(element, [&](const ScalarOperation& operation, auto operands,
                                         const Rounded& result, std::optional<Index> term) {
    const ElementType& type = operation.result_type;
    if (operation.name == "add" && term) {
      finder.hear(count, type, operands, result.word, *term);
    }
    const bool fails = has(result.flags, Flags::overflow) ||
                       (type.is_float() && !type.format().is_finite(result.word));
    if (fails && !failed_step) {
      failed_step = count;
      failed_term = term;
    }
    ++count;
  });

  Recording::Story story{.stall = finder.stall()};
  if (failed_term && lhs.element_type().is_float()) {
    story.sources = factors_not_finite(sum.contraction(), lhs, rhs, element, *failed_term);
  }
  Index step = 0;
  std::ignore = sum.compute(element, [&](const ScalarOperation& operation, auto operands,
                                         const Rounded& result, std::optional<Index> term) {
    const bool has_failed = step == failed_step || (term && term == failed_term);
    if (step < steps_kept || has_failed || finder.begins_at(step) || step == count - 1) {
      story.steps.push_back(operation.describe(operands, result));
      story.steps.back().term = term;
    }
    ++step;
  });
  story.omitted_steps = count - std::ssize(story.steps);
  return story;
}

std::vector<Tag> first_factors(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                               Index term_rank, Index element) {
  constexpr Index terms_followed = 32;
  const auto lines_of = [&](const Tensor& x) {
    return x.shape().between(batch_rank, x.rank() - term_rank).element_count();
  };
  const Index terms = lhs.shape().from(lhs.rank() - term_rank).element_count();
  const Index columns = lines_of(rhs);
  const Index row = element / columns;
  const Index column = (row / lines_of(lhs) * columns) + (element % columns);
  std::vector<Tag> factors;
  for (Index term = 0; term < std::min(terms, terms_followed); ++term) {
    for (const auto& tag : {Recording::tag_of(lhs, (row * terms) + term),
                            Recording::tag_of(rhs, (column * terms) + term)}) {
      if (tag) {
        factors.push_back(*tag);
      }
    }
  }
  return factors;
}

}  // namespace ulpscope
