#include "analysis/verdict/yardstick.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/doubles.hpp"
#include "analysis/verdict/covering.hpp"
#include "analysis/verdict/ragged.hpp"
#include "precision/word_sources.hpp"
#include "support/lists.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

using enum Damage::Kind;

/// However loose the limit, scores further apart than this share of their spread are no tie.
constexpr double widest_tie = 0.05;
/// The scores or decisions of one sample scatter far more than those of all.
constexpr double sample_allowance = 10;
constexpr Index fewest_decisions = 32;

/// An output holds a batch if it begins as the model's first input of several rows does.
Index batch_of(const Tensor& output, std::span<const Tensor> arguments) {
  const auto has_rows = [](const Tensor& tensor) { return tensor.rank() > 0; };
  const auto first = std::ranges::find_if(arguments, has_rows);
  const bool is_batch =
      first != arguments.end() && has_rows(output) && output.shape()[0] == first->shape()[0];
  return is_batch ? output.shape()[0] : 1;
}

/// Its samples, if there are several, and its channels along each other axis.
std::vector<Parts> parts_of(const std::vector<Tensor>& runs, Index batch, std::size_t sample_runs,
                            bool are_shares) {
  std::vector<Parts> parts;
  if (batch > 1 || sample_runs > 1) {
    parts.push_back(Parts::samples(runs, batch, are_shares));
  }
  for (Index axis = batch > 1 ? 1 : 0; axis < runs[0].rank(); ++axis) {
    if (auto channels = Parts::channels(runs, axis, are_shares)) {
      parts.push_back(std::move(*channels));
    }
  }
  return parts;
}

/// As 0 or 1. Doubles would not tell large integers apart.
Tensor differences(const Tensor& output, const Tensor& reference) {
  const bool are_alike = output.element_type() == reference.element_type();
  return as_doubles(Arithmetic{}.compare(are_alike ? output : as_doubles(output),
                                         Comparison::not_equal,
                                         are_alike ? reference : as_doubles(reference)));
}

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

struct Yardstick::Survey {
  /// That of the whole output comes first, if it is of floats.
  std::vector<Damage> damages;
  Judgement judgement;

  /// The mean over all the rows, and over those of each sample.
  void add_means(Damage::Kind kind, std::span<const double> rows, Index first, Index samples,
                 double limit) {
    damages.push_back({.kind = kind, .error = mean(rows), .limit = limit});
    const std::size_t length = rows.size() / samples;
    if (kind == decisions && length < fewest_decisions) {
      return;
    }
    for (Index i = 0; i < samples; ++i) {
      damages.push_back({.kind = kind,
                         .index = first + i,
                         .error = mean(rows.subspan(i * length, length)),
                         .limit = sample_allowance * limit});
    }
  }
};

Yardstick::Yardstick(const RunnableProgram& reference, const SampleOutputs& samples,
                     const SampleOutputs& outputs, const SampleOutputs& witnesses,
                     PaddedPositions padding, std::vector<Yardstick> alone,
                     const OutputHints& hints)
    : padding_{std::move(padding)}, alone_(std::move(alone)), outputs_(outputs[0].size()) {
  const auto only_margins = [](const Output& output) { return output.margins[0]; };
  for (std::size_t run = 0; run < witnesses.size(); ++run) {
    std::vector<Margins> margins = alone_.empty() ? find_margins(*reference, witnesses[run])
                                                  : mapped(alone_[run].outputs_, only_margins);
    for (std::size_t place = 0; place < outputs_.size(); ++place) {
      outputs_[place].margins.push_back(std::move(margins[place]));
    }
  }
  const NodeIds sources = find_word_sources(*reference);
  auto later_outputs = find_later_outputs(*reference);
  for (std::size_t place = 0; place < outputs_.size(); ++place) {
    outputs_[place].later_outputs = std::move(later_outputs[place]);
    keep_reference(place, outputs);
    examine(place, *reference, sources[reference->outputs[place]], samples,
            hints.empty() ? OutputHint{} : hints[place]);
  }
}

void Yardstick::keep_reference(std::size_t place, const SampleOutputs& outputs) {
  Output& output = outputs_[place];
  output.is_ragged = !have_one_shape(runs_of(outputs, place));
  if (output.is_ragged && !padding_.axes.empty()) {
    padding_.axes[place].clear();
  }
  for (std::size_t run = 0; run < outputs.size(); ++run) {
    output.reference.push_back(judged(outputs[run][place], place, run));
  }
}

void Yardstick::examine(std::size_t place, const Program& program, NodeId source,
                        const SampleOutputs& samples, const OutputHint& hint) {
  Output& output = outputs_[place];
  // Where the shapes differ, the largest speaks for all.
  const Tensor& first = *std::ranges::max_element(output.reference, {}, &Tensor::element_count);
  const std::span<const Tensor> alike =
      output.is_ragged ? std::span<const Tensor>{&first, 1} : output.reference;
  if (first.element_count() > 0 && !output.is_ragged) {
    output.batch = batch_of(first, samples[0]);
  }
  const Shares shares = shares_in(program, source, alike, hint);
  const bool is_one_per_sample = first.rank() == 1 && output.batch > 1 && samples[0][0].rank() > 1;
  read(output, {program, source, alike, is_one_per_sample, shares}, hint);
  if (output.is_ragged) {
    output.scores.reset();
    for (Yardstick& own : alone_) {
      own.outputs_[place].reading = output.reading;
    }
    return;
  }
  if (first.element_count() == 0) {
    return;
  }
  for (std::size_t run = 0; run < output.reference.size(); ++run) {
    padding_.overwrite(output.margins[run].by_element, first.shape(), place, run);
  }
  if (output.is_numeric()) {
    output.parts = parts_of(output.reference, output.batch, samples.size(), shares != Shares::none);
  }
}

void Yardstick::read(Output& output, const SeenOutput& seen, const OutputHint& hint) {
  output.reading = read_output(seen, hint);
  output.is_cache = is_named_as_cache(hint.name);
  const bool is_stated = output.reading.basis == OutputReading::Basis::statement;
  const Tensor& first = seen.runs[0];
  output.has_decisions = !output.is_numeric() && first.element_count() > 0;
  if (!first.element_type().is_float() || (seen.is_one_per_sample && !is_stated)) {
    return;
  }
  output.vector_axis = row_axis(first.shape());
  output.scores = Scores::of(seen.runs);
  output.has_decisions = output.scores.has_value();
  if (output.scores) {
    output.distributions = Distributions::of(seen.runs, output.scores->axis());
  }
  // A divergence is along the last axis, unless a map is known to have its classes elsewhere.
  const bool is_settled =
      output.distributions && (output.distributions->axis == output.vector_axis ||
                               output.distributions->are_probabilities || is_stated);
  if (output.vector_axis && !is_settled) {
    output.distributions = Distributions::of(seen.runs, *output.vector_axis);
  }
  if (auto& rows = output.distributions) {
    rows->are_independent = seen.shares == Shares::independent ||
                            (seen.shares == Shares::some && !rows->are_probabilities);
  }
}

Yardstick::Survey Yardstick::survey_apart(std::size_t output, std::span<const Tensor> runs,
                                          std::size_t first, Limit limit,
                                          bool counts_classes) const {
  Survey all{.damages = {{.output = output, .limit = limit.error}}};
  Distance distance;
  for (std::size_t run = first; run < first + runs.size(); ++run) {
    const Tensor& found = runs[run - first];
    if (outputs_[output].is_numeric()) {
      distance.add(measure_distance(found, outputs_[output].reference[run]));
    }
    Survey own = alone_[run].survey_together(output, {&found, 1}, 0, limit, counts_classes);
    for (Damage& damage : own.damages) {
      damage.kind = damage.kind == Damage::Kind::output ? sample : damage.kind;
      damage.index = damage.kind == channel ? damage.index : static_cast<Index>(run);
    }
    all.damages.append_range(own.damages);
    if (const std::optional<Decisions>& more = own.judgement.decisions) {
      const Decisions sum = all.judgement.decisions.value_or(Decisions{});
      all.judgement.decisions = {sum.count + more->count, sum.changed + more->changed,
                                 sum.near_ties + more->near_ties};
    }
  }
  all.damages[0].error = distance.relative_error();
  return all;
}

Yardstick::Survey Yardstick::survey(std::size_t output, std::span<const Tensor> runs,
                                    std::size_t first, Limit limit) const {
  const bool holds_agreement = is_held_to(agreement, output, limit);
  Survey found = outputs_[output].is_ragged
                     ? survey_apart(output, runs, first, limit, holds_agreement)
                     : survey_together(output, runs, first, limit, holds_agreement);
  if (!holds_error_of(output, limit)) {
    // No limit lets a NaN pass.
    found.damages.resize(1);
    found.damages[0].limit = limit.held_error();
  }
  for (const Damage::Kind measure : {kl, cosine}) {
    if (is_held_to(measure, output, limit)) {
      found.damages.push_back(row_damage(measure, output, runs, first, limit.task));
    }
  }
  if (holds_agreement && found.judgement.decisions) {
    found.damages.push_back({.kind = agreement,
                             .output = output,
                             .error = 1 - found.judgement.decisions->agreement(),
                             .limit = 1 - *limit.task.min_agreement});
  }
  return found;
}

Yardstick::Survey Yardstick::survey_together(std::size_t output, std::span<const Tensor> padded,
                                             std::size_t first, Limit limit,
                                             bool counts_classes) const {
  std::vector<Tensor> runs;
  for (const Tensor& tensor : padded) {
    runs.push_back(judged(tensor, output, first + runs.size()));
  }
  const Output& wanted = outputs_[output];
  Survey survey;
  Distance distance;
  for (std::size_t run = 0; wanted.is_numeric() && run < runs.size(); ++run) {
    distance.add(measure_distance(runs[run], wanted.reference[first + run]));
  }
  survey.damages.push_back({.error = distance.relative_error(), .limit = limit.error});
  for (const Parts& parts : wanted.parts) {
    survey.damages.append_range(parts.measure(runs, wanted.reference, first, limit.error));
  }

  const double tie = std::min(limit.error, widest_tie);
  Decisions tally;
  std::vector<double> clear_changes;
  const auto count = [&](bool has_changed, bool is_clear, bool is_own) {
    tally.count += static_cast<Index>(is_own);
    tally.changed += static_cast<Index>(is_own && has_changed);
    tally.near_ties += static_cast<Index>(is_own && has_changed && !is_clear);
    clear_changes.push_back(static_cast<double>(has_changed && is_clear));
  };
  std::vector<double> moved;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const Tensor& reference = wanted.reference[first + run];
    std::size_t place = 0;
    if (wanted.holds_classes() || (wanted.scores && counts_classes)) {
      const std::vector<bool> is_own = own_rows(output, first + run, wanted.scores->axis());
      for (const RowChange& row : wanted.scores->compare(runs[run], reference, tie)) {
        count(row.has_changed, row.is_clear_change, is_own[place++]);
        moved.push_back(row.moved);
      }
    } else if (!wanted.is_numeric()) {
      const std::vector<bool> is_own = own_rows(output, first + run, std::nullopt);
      const Margins& margins = wanted.margins[first + run];
      const auto visit = [&](double differs, double right, double found) {
        const bool has_changed = differs != 0;
        const bool is_tie = has_changed && tie > 0 && margins.between(place, right, found) <= tie;
        count(has_changed, !is_tie, is_own[place++]);
      };
      for_each_double(visit, differences(runs[run], reference), as_doubles(reference),
                      as_doubles(runs[run]));
    }
  }

  // The classes of a vector run along the axis that a batch would.
  const Index batch = wanted.scores && wanted.scores->axis() == 0 ? 1 : wanted.batch;
  const Index first_sample = static_cast<Index>(first) * batch;
  if (wanted.holds_classes()) {
    survey.add_means(Damage::Kind::scores, moved, first_sample, std::ssize(runs) * batch,
                     limit.error);
  }
  if (tally.count > 0 && (wanted.holds_classes() || !wanted.is_numeric())) {
    survey.add_means(decisions, clear_changes, first_sample, std::ssize(runs) * batch,
                     limit.decisions);
  }
  if (tally.count > 0) {
    survey.judgement.decisions = tally;
  }
  for (Damage& damage : survey.damages) {
    damage.output = output;
  }
  return survey;
}

Judgement Yardstick::judge(std::size_t output, const SampleOutputs& outputs, Limit limit) const {
  auto [damages, judgement] = survey(output, runs_of(outputs, output), 0, limit);
  std::map<Damage::Kind, Damage> by_kind;
  judgement.worst = damages[0];
  for (const Damage& damage : damages) {
    keep_worse(by_kind.try_emplace(damage.kind, damage).first->second, damage);
    keep_worse(judgement.worst, damage);
  }
  // The plainest kind that misses its limit says most, unless another is far worse.
  constexpr double far = 10;
  for (const auto& [kind, damage] : by_kind) {
    if (!damage.is_within_limit() && far * damage.excess() >= judgement.worst.excess()) {
      judgement.worst = damage;
      break;
    }
  }
  return judgement;
}

Damage Yardstick::worst(const SampleOutputs& outputs, Limit limit) const {
  Damage worst{.limit = limit.held_error()};
  for (std::size_t place = 0; place < outputs_.size(); ++place) {
    keep_worse(worst, judge(place, outputs, limit).worst);
  }
  return worst;
}

Damage Yardstick::worst_in(std::size_t run, std::span<const Tensor> outputs, Limit limit) const {
  Damage worst{.limit = limit.held_error()};
  for (std::size_t place = 0; place < outputs_.size(); ++place) {
    for (const Damage& damage : survey(place, outputs.subspan(place, 1), run, limit).damages) {
      const bool is_of_sample = damage.kind != channel && damage.index != Damage::all;
      if (is_of_sample || std::isinf(damage.error)) {
        keep_worse(worst, damage);
      }
    }
  }
  return worst;
}

Damage Yardstick::follow(const Damage& focus, std::size_t run, std::span<const Tensor> outputs,
                         Limit limit) const {
  Damage wanted = focus;
  wanted.error = 0;
  if (focus.kind == Damage::Kind::output) {
    for (std::size_t place = 0; place < outputs_.size(); ++place) {
      const Tensor& reference = outputs_[place].reference[run];
      // An output that only a task limit holds may be far off, and yet not at fault.
      const bool counts = holds_error_of(place, limit) || !holds_error_of(focus.output, limit);
      if (outputs_[place].is_numeric() && counts) {
        wanted.error = std::max(
            wanted.error,
            measure_distance(judged(outputs[place], place, run), reference).relative_error());
      }
    }
    return wanted;
  }
  // Top classes change by leaps, so the divergence stands in for their agreement.
  if (focus.kind == kl || focus.kind == cosine ||
      (focus.kind == agreement && outputs_[focus.output].distributions)) {
    return row_damage(focus.kind == cosine ? cosine : kl, focus.output,
                      outputs.subspan(focus.output, 1), run, limit.task);
  }
  if (focus.kind == decisions && outputs_[focus.output].scores) {
    wanted.kind = Damage::Kind::scores;
  }
  for (const Damage& damage :
       survey(focus.output, outputs.subspan(focus.output, 1), run, limit).damages) {
    if (std::isinf(damage.error) || (damage.kind == wanted.kind && damage.axis == wanted.axis &&
                                     damage.index == wanted.index)) {
      return damage;
    }
  }
  return wanted;
}

std::size_t Yardstick::worst_run(const Damage& focus, const SampleOutputs& outputs,
                                 Limit limit) const {
  std::vector<double> errors;
  for (std::size_t run = 0; run < outputs.size() && outputs.size() > 1; ++run) {
    errors.push_back(follow(focus, run, outputs[run], limit).error);
  }
  return static_cast<std::size_t>(std::ranges::max_element(errors) - errors.begin());
}

std::vector<Tensor> runs_of(const SampleOutputs& outputs, std::size_t output) {
  return mapped(outputs, [&](const std::vector<Tensor>& run) { return run[output]; });
}

SampleOutputs split_like(const std::vector<Tensor>& joined, const SampleOutputs& like) {
  SampleOutputs runs(like.size());
  for (std::size_t place = 0; place < joined.size(); ++place) {
    const Shape room = common_room(mapped(runs_of(like, place), &Tensor::shape));
    const Tensor stacked = reshape(joined[place], Shape{std::ssize(like)} + room);
    for (Index run = 0; run < std::ssize(like); ++run) {
      runs[run].push_back(
          taken_from_room(reshape(slice(stacked, 0, run, 1), room), like[run][place].shape()));
    }
  }
  return runs;
}

}  // namespace ulpscope
