#pragma once

// The best trades of size against harm, if the harms of the weights add up.

#include <cstdint>
#include <vector>

namespace ulpscope::weight_formats {

/// By weight: the place of its format.
using Assignment = std::vector<std::uint8_t>;

struct Option {
  double bytes = 0;
  double harm = 0;
};

struct Trade : Option {
  Assignment assignment;
};

/// `options` is by weight and then by format. Sizes rise and harms fall along the result, which
/// begins with the smallest of all. Of trades that differ by little in size, one stands for all.
std::vector<Trade> best_trades(const std::vector<std::vector<Option>>& options);

}  // namespace ulpscope::weight_formats
