#pragma once

#include <map>
#include <span>
#include <vector>

#include "analysis/sites.hpp"
#include "analysis/verdict/yardstick.hpp"

namespace ulpscope {

struct TrialResult {
  /// The largest relative error of any output in any sample.
  double error;
  /// It is infinite if a run is refused.
  Damage damage;
};

/// Runs of one plan with different sites kept in float32. What lies upstream of them all is the
/// same in every run, and is computed once. So are the weights of the nodes that are not kept.
class Trials {
 public:
  /// All of these must outlive it.
  Trials(const CheckedProgram& program, const Plan& plan, const SampleOutputs& samples,
         const Yardstick& yardstick, Limit limit);

  /// The plan with these kept too.
  [[nodiscard]] Plan plan_with(std::span<const Site> kept) const;

  /// Once one sample has missed the limit, the others are left out.
  TrialResult attempt(std::span<const Site> kept);

  /// The same for every sample, with nothing reused.
  [[nodiscard]] TrialResult confirm(std::span<const Site> kept) const;

 private:
  void remember(const Planned& planned);
  [[nodiscard]] double error_of(const std::vector<Tensor>& outputs, std::size_t sample) const;

  const CheckedProgram& program_;
  const Plan& plan_;
  const SampleOutputs& samples_;
  const Yardstick& yardstick_;
  Limit limit_;
  RoundedWeights rounded_;
  /// By sample and declared node: the plan's own values, as far as they fit in memory.
  std::vector<std::map<NodeId, Tensor>> remembered_;
  /// The sample that failed last goes first, since it is the likeliest to fail again.
  std::vector<std::size_t> order_;
};

}  // namespace ulpscope
