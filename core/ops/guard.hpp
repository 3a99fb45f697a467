#pragma once

// A program has fixed shapes, and its loops and branches are written out. Where a value decided
// those, a guard holds each run to that value, and stops one that computes another. No node reads a
// guard, and no rewrite drops one.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "graph/program.hpp"

namespace ulpscope::ops {

inline constexpr std::string_view guard_kind = "ulpscope.guard";

inline bool is_guard(const Node& node) { return node.kind == guard_kind; }

/// What a value decides.
enum class Decision : std::uint8_t {
  /// Dimensions, bounds or axes that a node takes as an operand.
  shape,
  /// How many elements a node selects.
  count,
  branch,
  /// The most that a loop makes.
  iterations,
  /// Whether a loop makes one more iteration.
  exit,
};

inline constexpr auto decision_names =
    std::to_array<std::string_view>({"shape", "count", "branch", "iterations", "exit"});

Decision decision_of(const Node& guard);

inline const Tensor& expected_by(const Node& guard) {
  return guard.attributes.get<Tensor>("expected");
}

/// "5", "[2, 3]" or "true"
std::string decision_text(const Tensor& value);

/// What a node does when it is given this value: "selects 5 elements", "takes its else branch".
std::string describe_decision(Decision decision, const Tensor& value);

}  // namespace ulpscope::ops
