#pragma once

#include <cstddef>
#include <new>

#include "tensor/shape.hpp"

namespace ulpscope {

/// The most elements of a tensor in a run, stored or not. WebAssembly has 4 GiB for all of them.
inline constexpr Index max_tensor_elements = Index{1} << 28;
inline constexpr Index max_tensor_bytes = Index{1} << 30;

inline bool is_storable(const Shape& shape, std::size_t word_size) {
  const Index count = shape.element_count();
  return count <= max_tensor_elements && count * static_cast<Index>(word_size) <= max_tensor_bytes;
}

/// The element count, which then fits a 32-bit size. Past the limits it throws `std::bad_alloc`.
inline std::size_t storable_count(const Shape& shape, std::size_t word_size) {
  if (!is_storable(shape, word_size)) {
    throw std::bad_alloc{};
  }
  return static_cast<std::size_t>(shape.element_count());
}

}  // namespace ulpscope
