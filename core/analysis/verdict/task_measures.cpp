// The part of the yardstick that goes by what an output is.

#include <algorithm>

#include "analysis/verdict/yardstick.hpp"
#include "support/argument_error.hpp"
#include "support/text.hpp"

namespace ulpscope {

bool Yardstick::Output::holds_classes() const {
  return scores &&
         (reading.kind == OutputKind::scores || reading.basis == OutputReading::Basis::hunch);
}

bool Yardstick::Output::can_take(Damage::Kind measure) const {
  const bool may_be_scores =
      reading.kind == OutputKind::scores || reading.basis != OutputReading::Basis::statement;
  if (measure == Damage::Kind::kl) {
    return distributions && may_be_scores;
  }
  if (measure == Damage::Kind::cosine) {
    return vector_axis.has_value();
  }
  return has_decisions && (reading.kind == OutputKind::classes || may_be_scores);
}

bool Yardstick::Output::is_suited_to(Damage::Kind measure) const {
  if (measure == Damage::Kind::cosine) {
    return can_take(measure) && reading.kind == OutputKind::embeddings;
  }
  // The last axis of a map is its width, and a divergence along that is given only on request.
  const bool is_across_classes = measure == Damage::Kind::kl && scores && distributions &&
                                 distributions->axis != scores->axis();
  return can_take(measure) && !is_across_classes &&
         (reading.kind == OutputKind::scores || reading.kind == OutputKind::classes);
}

bool Yardstick::is_held_to(Damage::Kind measure, std::size_t output, const Limit& limit) const {
  const TaskLimits& task = limit.task;
  const auto& bound = measure == Damage::Kind::kl       ? task.max_kl
                      : measure == Damage::Kind::cosine ? task.min_cosine
                                                        : task.min_agreement;
  const auto is_suited = [&](const Output& each) { return each.is_suited_to(measure); };
  const Output& own = outputs_[output];
  // A limit says more about an output than a guess does. Rows that are scores for want of any sign
  // may as well be embeddings.
  const bool may_suit = measure == Damage::Kind::cosine && own.reading.kind == OutputKind::scores &&
                        own.reading.basis == OutputReading::Basis::hunch;
  const bool needs_only_fit = may_suit || std::ranges::none_of(outputs_, is_suited);
  return bound && (needs_only_fit ? own.can_take(measure) : is_suited(own));
}

bool Yardstick::is_left_out(std::size_t output, const Limit& limit) const {
  const auto is_held = [&](std::size_t place) {
    using enum Damage::Kind;
    return std::ranges::any_of(std::array{kl, agreement, cosine}, [&](Damage::Kind measure) {
      return is_held_to(measure, place, limit);
    });
  };
  const Output& own = outputs_[output];
  return !own.is_cache && !is_held(output) && std::ranges::none_of(own.later_outputs, is_held);
}

void Yardstick::require_fit(const TaskLimits& limits) const {
  const auto require = [this](bool is_asked, Damage::Kind measure, std::string_view name,
                              std::string_view needs) {
    const auto fits = [&](const Output& each) { return each.can_take(measure); };
    if (is_asked && std::ranges::none_of(outputs_, fits)) {
      throw ArgumentError{text(name, " fits no output of this model: it needs ", needs)};
    }
  };
  require(limits.max_kl.has_value(), Damage::Kind::kl, "the KL divergence", "rows of scores");
  require(limits.min_agreement.has_value(), Damage::Kind::agreement, "the top-1 agreement",
          "rows of scores, or integers or bools that are classes");
  require(limits.min_cosine.has_value(), Damage::Kind::cosine, "the cosine similarity",
          "rows of several floats");
}

std::vector<bool> Yardstick::own_rows(std::size_t output, std::size_t run,
                                      std::optional<Index> axis) const {
  return padding_.own_rows(outputs_[output].reference[run].shape(), axis, output, run);
}

RowSummary Yardstick::measure_rows(Damage::Kind measure, std::size_t output,
                                   std::span<const Tensor> runs, std::size_t first) const {
  const Output& wanted = outputs_[output];
  const bool is_kl = measure == Damage::Kind::kl;
  const Index axis = is_kl ? wanted.distributions->axis : *wanted.vector_axis;
  const Index batch = axis == 0 ? 1 : wanted.batch;
  RowSummary summary;
  double count = 0;
  for (std::size_t run = first; run < first + runs.size(); ++run) {
    const Tensor& reference = wanted.reference[run];
    if (reference.element_count() == 0 || reference.rank() <= axis) {
      continue;
    }
    const Tensor found = judged(runs[run - first], output, run);
    const std::vector<double> rows = is_kl ? wanted.distributions->divergences(found, reference)
                                           : cosine_gaps(found, reference, axis);
    const std::vector<bool> is_own = own_rows(output, run, axis);
    for (Index row = 0; row < std::ssize(rows); ++row) {
      if (!is_own[row]) {
        continue;
      }
      ++count;
      summary.mean += rows[row];
      if (rows[row] > summary.greatest) {
        summary.greatest = rows[row];
        summary.worst_sample = (static_cast<Index>(run) * batch) + (row * batch / std::ssize(rows));
      }
    }
  }
  summary.mean /= std::max(count, 1.0);
  return summary;
}

Damage Yardstick::row_damage(Damage::Kind measure, std::size_t output, std::span<const Tensor> runs,
                             std::size_t first, const TaskLimits& limits) const {
  const RowSummary rows = measure_rows(measure, output, runs, first);
  if (measure == Damage::Kind::kl) {
    return {.kind = measure,
            .output = output,
            .error = rows.mean,
            .limit = limits.max_kl.value_or(HUGE_VAL)};
  }
  const bool has_samples = outputs_[output].batch > 1 || outputs_[output].reference.size() > 1;
  return {.kind = measure,
          .output = output,
          .index = has_samples ? rows.worst_sample : Damage::all,
          .error = rows.greatest,
          .limit = 1 - limits.min_cosine.value_or(-1)};
}

std::optional<RowSummary> Yardstick::summarise(Damage::Kind measure, std::size_t output,
                                               const SampleOutputs& outputs,
                                               const Limit& limit) const {
  if (!outputs_[output].is_suited_to(measure) && !is_held_to(measure, output, limit)) {
    return std::nullopt;
  }
  return measure_rows(measure, output, runs_of(outputs, output), 0);
}

}  // namespace ulpscope
