#pragma once

// The widest vectors of the processor for which this layer is compiled. Only the hottest loops use
// them, and no other layer may, since the Python package compiles this one for several processors.

#include <cstddef>

namespace ulpscope::lanes {

#ifdef __AVX512F__
inline constexpr std::size_t register_bytes = 64;
#elifdef __AVX2__
inline constexpr std::size_t register_bytes = 32;
#else
inline constexpr std::size_t register_bytes = 16;
#endif

template <class Element>
using Register __attribute__((vector_size(register_bytes))) = Element;

}  // namespace ulpscope::lanes
