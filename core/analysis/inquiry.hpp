#pragma once

// What the searches for a cause share: one failing sample, and experiments on it.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "analysis/comparison.hpp"
#include "analysis/verdict/damage.hpp"

namespace ulpscope {

struct Suspect {
  OriginId origin;
  /// The error of the output when this node alone misbehaves.
  double effect;
};

/// Measures, in the outputs of a run, the damage that is to be explained.
using Gauge = std::function<Damage(std::span<const Tensor>)>;

class Inquiry {
 public:
  /// A search looks for no further node once it has taken this many runs of the model.
  static constexpr int run_budget = 24;
  /// Sparing a node has helped if it leaves no more than this share of the error.
  static constexpr double most_left = 0.6;

  /// The reference and the column have seen these arguments, and no others. All must outlive this.
  Inquiry(const CheckedProgram& declared, const Reference& reference_run, const Column& failing,
          std::span<const Tensor> sample, Gauge gauge, std::function<void(int)> on_run)
      : program{declared},
        reference{reference_run},
        column{failing},
        arguments{sample},
        gauge_{std::move(gauge)},
        damage_{gauge_(failing.outputs[0])},
        on_run_{std::move(on_run)},
        reruns_{*declared, {std::from_range, sample}, most_bytes_remembered} {}

  const CheckedProgram& program;
  const Reference& reference;
  const Column& column;
  std::span<const Tensor> arguments;

  /// Of the column itself.
  [[nodiscard]] const Damage& damage() const { return damage_; }
  [[nodiscard]] double error() const { return damage_.error; }
  [[nodiscard]] double error_of(std::span<const Tensor> outputs) const {
    return gauge_(outputs).error;
  }
  /// Runs what differs from the last such run. A refusal counts as an infinite error.
  double error_under(const Treatments& treatments);
  /// The same with these kept in float32.
  double error_keeping(std::span<const OriginId> origins);
  [[nodiscard]] bool is_relief(double left) const {
    return left < error() && left <= most_left * error();
  }
  /// The reference's run, for an experiment that replaces or reads values of these origins. It
  /// starts from the last values that the reference kept before them, and gathers no flags.
  [[nodiscard]] Execution reference_from(std::span<const OriginId> origins) const;

  /// The origins that have values, in the order in which they are computed.
  [[nodiscard]] std::vector<OriginId> origins_in_order() const;

  void count_runs(int count);
  [[nodiscard]] int runs() const { return runs_; }

 private:
  Gauge gauge_;
  Damage damage_;
  std::function<void(int)> on_run_;
  Reruns reruns_;
  int runs_ = 0;
};

}  // namespace ulpscope
