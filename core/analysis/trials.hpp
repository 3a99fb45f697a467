#pragma once

#include <list>
#include <optional>
#include <span>
#include <vector>

#include "analysis/checkpoints.hpp"
#include "analysis/sites.hpp"
#include "analysis/verdict/yardstick.hpp"

namespace ulpscope {

struct TrialResult {
  /// The largest relative error of any output in any sample.
  double error;
  /// It is infinite if a run is refused.
  Damage damage;
};

/// Runs of one plan with changes, such as sites kept in float32. A trial starts from the last
/// values that the trial before it stored upstream of all that differs between the two.
class Trials {
 public:
  /// All of these must outlive it. Where the samples have programs of their own, `variants` has
  /// them.
  Trials(const CheckedProgram& program, const Plan& plan, const SampleOutputs& samples,
         const Yardstick& yardstick, Limit limit, std::span<const CheckedProgram> variants = {});

  /// The plan with these kept too.
  [[nodiscard]] Plan plan_with(std::span<const Site> kept) const;

  /// Once a sample has missed the limit, those that have not run yet are left out.
  TrialResult attempt(std::span<const Site> kept);

  /// The same for every sample, with nothing reused.
  [[nodiscard]] TrialResult confirm(std::span<const Site> kept) const;

  /// Of every sample, under any treatments. There are none if a run is refused.
  std::optional<SampleOutputs> outputs_under(const Treatments& treatments);
  [[nodiscard]] TrialResult judge(const std::optional<SampleOutputs>& outputs) const;

 private:
  struct Series {
    Stack stack;
    Reruns reruns;
    /// Null unless it has a program of its own.
    const CheckedProgram* variant = nullptr;
  };

  /// Enters the outputs of these samples among those of all. It gives false if they are refused.
  static bool rerun(Series& series, const Planned& planned, const Treatments& treatments,
                    SampleOutputs& outputs);
  [[nodiscard]] double error_of(const std::vector<Tensor>& outputs, std::size_t sample) const;

  const CheckedProgram& program_;
  const Plan& plan_;
  const SampleOutputs& samples_;
  const Yardstick& yardstick_;
  Limit limit_;
  std::span<const CheckedProgram> variants_;
  RoundedWeights rounded_;
  /// The one that failed last goes first, since it is the likeliest to fail again.
  std::list<Series> series_;
};

}  // namespace ulpscope
