#pragma once

#include <algorithm>
#include <vector>

namespace ulpscope {

/// The lower of the two middle values. There is at least one value, and no NaN.
inline double median(std::vector<double> values) {
  const auto middle = values.begin() + ((std::ssize(values) - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace ulpscope
