#pragma once

#include <map>
#include <span>
#include <vector>

#include "analysis/comparison.hpp"
#include "analysis/sites.hpp"

namespace ulpscope {

/// Runs of one plan with different sites kept in float32. What lies upstream of them all is the
/// same in every run, and is computed once. So are the weights of the nodes that are not kept.
class Trials {
 public:
  /// All of these must outlive it. `reference` has the outputs of each sample.
  Trials(const CheckedProgram& program, const Plan& plan, const SampleOutputs& samples,
         const SampleOutputs& reference);

  /// The plan with these kept too.
  [[nodiscard]] Plan plan_with(std::span<const Site> kept) const;

  /// The largest error of any output in any sample, which is infinite if a run is refused. Once it
  /// has passed `enough`, the other samples are left out.
  double error(std::span<const Site> kept, double enough);

  /// The same for every sample, with nothing reused.
  [[nodiscard]] double confirmed_error(std::span<const Site> kept) const;

 private:
  void remember(const Planned& planned);
  [[nodiscard]] std::vector<bool> find_changed(std::span<const Site> kept) const;
  [[nodiscard]] double error_of(const Outcome<CheckedProgram>& program, std::size_t sample) const;

  const CheckedProgram& program_;
  const Plan& plan_;
  const SampleOutputs& samples_;
  const SampleOutputs& reference_;
  RoundedWeights rounded_;
  /// By sample and declared node: the plan's own values, as far as they fit in memory.
  std::vector<std::map<NodeId, Tensor>> remembered_;
  /// The sample that failed last goes first, since it is the likeliest to fail again.
  std::vector<std::size_t> order_;
};

}  // namespace ulpscope
