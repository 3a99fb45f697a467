#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/quantiser_fault.hpp"
#include "analysis/stories/story.hpp"
#include "ops/guard.hpp"

namespace ulpscope {

struct Iteration {
  OriginId loop;
  /// From 0.
  Index number;
};

/// A shape, a branch or a count that a plan decides otherwise than the reference.
struct Change {
  /// In the declared program.
  NodeId guard;
  OriginId origin;
  ops::Decision decision;
  /// Of an exit, these count the loop's iterations.
  std::string expected;
  std::string found;
  std::vector<Iteration> iterations;
};

/// Why a plan misses its error limit.
struct Cause {
  enum class Kind : std::uint8_t {
    /// A finite value passed the format's largest.
    overflow,
    /// Values became zero or subnormal, and that is the harm.
    underflow,
    /// A NaN or an infinity was born from finite operands, with no overflow. The node is its
    /// birthplace, or a constant that would have prevented it.
    invalid,
    /// All is in range, but the rounding of one node dominates.
    precision,
    /// The run was stopped.
    refused,
    /// No one node is to blame.
    spread,
    /// The file differs from the reference file even with none of its values rounded.
    weights,
    /// The plan changes a shape, a branch or a count.
    diverged,
    /// A device's sums lose too much, and promoting them helps.
    accumulator,
  };
  static constexpr auto kind_names =
      std::to_array<std::string_view>({"overflow", "underflow", "invalid", "precision", "refused",
                                       "spread", "weights", "diverged", "accumulator"});

  Kind kind;
  std::optional<OriginId> origin;
  std::string message;
  /// The first later node at which the damage can be seen.
  std::optional<OriginId> shows_in;
  /// The later nodes whose error passes the limit.
  std::vector<OriginId> affected;
  /// The other nodes that the search found, the worst first.
  std::vector<Suspect> runners_up;
  /// The error from the node blamed alone, where that was measured.
  std::optional<double> effect;
  /// Those that must be spared with the node blamed, and the error that is left when all are.
  std::vector<OriginId> accomplices;
  std::optional<double> error_if_spared;
  std::optional<Story> story;
  /// Where the node blamed rounds to integers.
  std::optional<QuantiserFault> quantiser;
  std::optional<Change> change;
  /// Where the node blamed lies in loops, the outermost first.
  std::vector<Iteration> iterations;
  /// The plan with its device's sums promoted, where its accumulator is to blame.
  std::optional<Plan> promoted;
  /// How many runs of the model the search took.
  int runs = 0;
};

/// The column's run was completed, and its error passes the limit. The reference is finite.
Cause find_cause(Inquiry& inquiry, double limit);

/// `damage` is that of the file in the reference's format, against another file.
Cause cause_in_weights(const Damage& damage);

/// For a column whose run was refused.
Cause cause_of_refusal(const Origins& origins, const Diagnostic& refusal);

}  // namespace ulpscope
