#pragma once

// Runs plans on one study's samples, and sums up each run in the numbers that a search needs.

#include "analysis/trials.hpp"
#include "tasks/study.hpp"

namespace ulpscope::weight_formats {

/// What a search goes by.
struct Aim {
  /// `output` for the relative error, or else `kl`, `agreement` or `cosine`.
  Damage::Kind measure = Damage::Kind::output;
  /// All that a run is held to.
  Limit limit;

  /// The measure that has a limit.
  static Aim within(const Limit& limit);
  /// One that speaks for every output. Any finite run meets its limit.
  static Aim suited_to(const Standard& standard);

  /// How much of the measure the limit allows.
  [[nodiscard]] double allowance() const;
};

struct Reading {
  /// Of the measure, on a scale from 0 upwards, as `Damage` has it.
  double amount = HUGE_VAL;
  /// A like number, of which small independent errors add up. It is finite even for a broken run.
  double harm = 0;
  double relative_error = HUGE_VAL;
  Damage damage;
};

class Gauge {
 public:
  /// The study must outlive it.
  Gauge(Study& study, const Aim& aim);

  /// Only what differs from the plan before is computed again.
  Reading read(const Plan& plan);

 private:
  [[nodiscard]] double harm_in(const SampleOutputs& outputs, double relative_error) const;
  [[nodiscard]] double harm_to_rest(const SampleOutputs& outputs) const;

  const Prepared& prepared_;
  const Yardstick& yardstick_;
  Aim aim_;
  /// Trials start from a plan, but these are given their treatments whole.
  Plan no_plan_;
  Trials trials_;
};

}  // namespace ulpscope::weight_formats
