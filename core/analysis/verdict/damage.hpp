#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tensor/shape.hpp"

namespace ulpscope {

/// One way in which an output is off, and how far it may be.
struct Damage {
  enum class Kind : std::uint8_t {
    /// The relative error of a whole output.
    output,
    /// That of one sample.
    sample,
    /// That of one index along an axis, over all the samples.
    channel,
    /// The share of the probability that moves to other classes.
    scores,
    /// The share of classes, integers or bools that change, near ties aside.
    decisions,
    /// The mean KL divergence of the rows.
    kl,
    /// The share of the decisions that change, near ties too.
    agreement,
    /// 1 less the cosine similarity of the worst row.
    cosine,
  };
  static constexpr auto kind_names = std::to_array<std::string_view>(
      {"output", "sample", "channel", "scores", "decisions", "kl", "agreement", "cosine"});

  Kind kind = Kind::output;
  std::size_t output = 0;
  /// Of a channel.
  Index axis = 0;
  /// The channel or the sample. It is `all` for scores and decisions that are taken together.
  Index index = all;
  double error = 0;
  /// It is infinite where only being finite is asked.
  double limit = 0;

  static constexpr Index all = -1;

  [[nodiscard]] bool is_within_limit() const { return error <= limit && std::isfinite(error); }
  /// The error in multiples of its limit.
  [[nodiscard]] double excess() const {
    return error == 0 || std::isinf(error) ? error : error / limit;
  }
};

/// Replaces `worst` if the other is further past its limit.
void keep_worse(Damage& worst, const Damage& other);

/// An error of this kind, as it stands in a sentence: "32%", or "0.041" of a divergence.
std::string amount_of(Damage::Kind kind, double error);
/// What that is an amount of: "the error", "the KL divergence".
std::string_view measure_name(Damage::Kind kind);

/// "channel 4 is off by 32%", "40% of the decisions change"
std::string describe(const Damage& damage);

}  // namespace ulpscope
