#pragma once

// How outputs stand to their limit, in the words that every front end shows.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/verdict/outputs.hpp"

namespace ulpscope {

enum class Verdict : std::uint8_t {
  within,
  /// Over a limit that nobody gave, but no further than is usual for the format.
  usual,
  over,
  not_finite,
  refused,
  /// Within the limit, but on random inputs that stood in for the user's.
  unmeasured,
  /// It changes a shape, a branch or a count, and has no outputs to measure.
  diverged,
  /// Within the limit, but without the quantisation that it names.
  unquantised,
};

inline constexpr auto verdict_names = std::to_array<std::string_view>(
    {"within", "usual", "over", "not-finite", "refused", "unmeasured", "diverged", "unquantised"});

/// The verdict on one output, which is no worse than that on all.
Verdict verdict_on_output(Verdict on_all, const OutputQuality& output);

/// "within 0.01", "under cosine 0.99". The limit is that on the error.
std::string against_limit(double limit, const Damage& damage);

/// "over 0.01, as is usual for the format", "not finite"
std::string verdict_text(Verdict verdict, double limit, const Damage& damage);

/// A sentence on what the output's error does not show: damage to a part, unless a cause has told
/// that, and changed decisions. It is empty if there is nothing to add.
std::string hidden_damage(const OutputQuality& output, std::string_view name, bool is_told);

}  // namespace ulpscope
