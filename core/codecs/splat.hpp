#pragma once

#include <algorithm>

#include "tensor/views.hpp"

namespace ulpscope {

/// Whether all the elements are one word, however they are stored.
inline bool is_splat(const Tensor& tensor) {
  const Tensor distinct = without_repeats(tensor).dense();
  const auto bytes = distinct.bytes();
  const std::size_t size = std::min(tensor.element_type().word_size(), bytes.size());
  return std::ranges::equal(bytes.subspan(size), bytes.first(bytes.size() - size));
}

}  // namespace ulpscope
