#pragma once

#include <cstdint>

#include "number/rounding_rule.hpp"
#include "support/split_mix.hpp"

namespace ulpscope {

/// The draws of stochastic rounding for one element of the operation with this key.
class Draws {
 public:
  Draws() = default;
  Draws(std::uint64_t key, std::uint64_t element) : start_{split_mix(key + element)} {}

  [[nodiscard]] std::uint32_t at(std::uint64_t step) const {
    return static_cast<std::uint32_t>(split_mix(start_ + step) >> (64 - RoundingRule::draw_bits));
  }

 private:
  std::uint64_t start_ = 0;
};

}  // namespace ulpscope
