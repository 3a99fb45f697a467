#pragma once

// What outputs are held to: the reference's, and a limit. Comparing, the search for a cause and the
// search for a fix all ask this, so they agree on what damage is.

#include <optional>
#include <span>
#include <vector>

#include "analysis/comparison.hpp"
#include "analysis/verdict/damage.hpp"
#include "analysis/verdict/limit.hpp"
#include "analysis/verdict/margins.hpp"
#include "analysis/verdict/output_kinds.hpp"
#include "analysis/verdict/padded_positions.hpp"
#include "analysis/verdict/parts.hpp"
#include "analysis/verdict/row_measures.hpp"

namespace ulpscope {

/// The top class of each row of scores, or each element of an integer or bool output.
struct Decisions {
  Index count = 0;
  Index changed = 0;
  /// Of those that changed.
  Index near_ties = 0;

  [[nodiscard]] double agreement() const {
    return static_cast<double>(count - changed) / static_cast<double>(count);
  }
};

/// Of the rows' KL divergences, or of how far their cosine similarities fall short of 1.
struct RowSummary {
  double mean = 0;
  double greatest = 0;
  Index worst_sample = 0;
};

/// How one output fares.
struct Judgement {
  /// What best tells how it misses its limit, or else what is nearest to doing so.
  Damage worst;
  /// Absent where the output does not look like scores, and is no integer or bool.
  std::optional<Decisions> decisions;
};

class Yardstick {
 public:
  /// `outputs` and `witnesses` are those of the reference program on these samples.
  /// Where each sample has a program of its own, `alone` has a yardstick for each.
  /// It throws `ArgumentError` as `read_output` does.
  Yardstick(const RunnableProgram& reference, const SampleOutputs& samples,
            const SampleOutputs& outputs, const SampleOutputs& witnesses,
            PaddedPositions padding = {}, std::vector<Yardstick> alone = {},
            const OutputHints& hints = {});

  [[nodiscard]] std::size_t output_count() const { return outputs_.size(); }
  [[nodiscard]] const std::vector<Tensor>& reference(std::size_t output) const {
    return outputs_[output].reference;
  }
  /// One output of one run as it is set beside `reference`: with nothing left of its padding.
  [[nodiscard]] Tensor judged(const Tensor& tensor, std::size_t output, std::size_t run) const {
    return padding_.overwritten(tensor, output, run);
  }
  [[nodiscard]] const std::optional<Scores>& scores(std::size_t output) const {
    return outputs_[output].scores;
  }

  [[nodiscard]] OutputKind kind(std::size_t output) const { return outputs_[output].reading.kind; }
  /// For each row along the axis, or with none for each element: whether it is no padding.
  [[nodiscard]] std::vector<bool> own_rows(std::size_t output, std::size_t run,
                                           std::optional<Index> axis) const;

  // A `measure` is `kl`, `agreement` or `cosine`.
  /// It throws `ArgumentError` if one of the limits fits no output.
  void require_fit(const TaskLimits& limits) const;
  /// A limit holds the outputs that it suits, or if there are none, all that it can be taken of.
  [[nodiscard]] bool is_held_to(Damage::Kind measure, std::size_t output, const Limit& limit) const;
  /// Whether the task limits say nothing about the output: none holds it or an output that is
  /// computed from it, and it is no cache.
  [[nodiscard]] bool is_left_out(std::size_t output, const Limit& limit) const;
  [[nodiscard]] bool holds_error_of(std::size_t output, const Limit& limit) const {
    return limit.holds_error || (limit.holds_rest && is_left_out(output, limit));
  }
  /// Of `kl` or `cosine`. It is absent unless the measure suits the output, or holds it.
  [[nodiscard]] std::optional<RowSummary> summarise(Damage::Kind measure, std::size_t output,
                                                    const SampleOutputs& outputs,
                                                    const Limit& limit) const;

  [[nodiscard]] Judgement judge(std::size_t output, const SampleOutputs& outputs,
                                Limit limit) const;
  /// The worst of any output.
  [[nodiscard]] Damage worst(const SampleOutputs& outputs, Limit limit) const;
  /// The worst that one run shows by itself, whatever the others are like.
  [[nodiscard]] Damage worst_in(std::size_t run, std::span<const Tensor> outputs,
                                Limit limit) const;

  /// How much there is in one run of the damage that `focus` names. It grows with the errors as
  /// smoothly as it can, so that a search can bisect by it.
  [[nodiscard]] Damage follow(const Damage& focus, std::size_t run, std::span<const Tensor> outputs,
                              Limit limit) const;
  /// The run that has most of it.
  [[nodiscard]] std::size_t worst_run(const Damage& focus, const SampleOutputs& outputs,
                                      Limit limit) const;

 private:
  struct Output {
    /// By run.
    std::vector<Tensor> reference;
    /// How many samples one run holds.
    Index batch = 1;
    std::vector<Parts> parts;
    OutputReading reading;
    // Each of these is there if the output can be taken so, whatever it is.
    std::optional<Scores> scores;
    std::optional<Distributions> distributions;
    std::optional<Index> vector_axis;
    bool has_decisions = false;
    /// By run, for integers and bools.
    std::vector<Margins> margins;
    /// Whether its shape differs from run to run, so that each is judged by itself.
    bool is_ragged = false;
    bool is_cache = false;
    /// Those that are computed from it.
    std::vector<std::size_t> later_outputs;

    [[nodiscard]] bool is_numeric() const { return reading.kind != OutputKind::classes; }
    /// Whether the error limit also holds its probabilities and its top classes.
    [[nodiscard]] bool holds_classes() const;
    [[nodiscard]] bool can_take(Damage::Kind measure) const;
    [[nodiscard]] bool is_suited_to(Damage::Kind measure) const;
  };

  void keep_reference(std::size_t place, const SampleOutputs& outputs);
  /// Finds the output's batch, what it is, and its parts.
  void examine(std::size_t place, const Program& program, NodeId source,
               const SampleOutputs& samples, const OutputHint& hint);
  /// Finds what the output is, and the ways in which it can be taken.
  static void read(Output& output, const SeenOutput& seen, const OutputHint& hint);

  /// Every measure of one output that has a limit, over the runs from `first` on.
  struct Survey;
  [[nodiscard]] Survey survey(std::size_t output, std::span<const Tensor> runs, std::size_t first,
                              Limit limit) const;
  /// Those that the error limit holds. With `counts_classes`, the decisions are counted anyway.
  [[nodiscard]] Survey survey_together(std::size_t output, std::span<const Tensor> padded,
                                       std::size_t first, Limit limit, bool counts_classes) const;
  [[nodiscard]] Survey survey_apart(std::size_t output, std::span<const Tensor> runs,
                                    std::size_t first, Limit limit, bool counts_classes) const;

  [[nodiscard]] RowSummary measure_rows(Damage::Kind measure, std::size_t output,
                                        std::span<const Tensor> runs, std::size_t first) const;
  [[nodiscard]] Damage row_damage(Damage::Kind measure, std::size_t output,
                                  std::span<const Tensor> runs, std::size_t first,
                                  const TaskLimits& limits) const;

  PaddedPositions padding_;
  std::vector<Yardstick> alone_;
  std::vector<Output> outputs_;
};

/// One output of each run.
std::vector<Tensor> runs_of(const SampleOutputs& outputs, std::size_t output);

/// Outputs that were joined into one batch, as the runs that `like` has.
SampleOutputs split_like(const std::vector<Tensor>& joined, const SampleOutputs& like);

}  // namespace ulpscope
