#pragma once

#include <cstdint>

#include "tensor/tensor.hpp"

namespace ulpscope::tokens {

/// A made-up weight, the same on every machine for one key. A matrix or a kernel is uniform about
/// 0, and scaled so that a layer keeps the size of its input. A vector lies from 0.5 to 1, which
/// suits a scale or a variance as well as a bias. Bools and quantised matrices are 0 or 1. Other
/// integers are 0, which is in range as an index, but a scalar is 1, since it may be a divisor.
Tensor stand_in(const TensorType& type, std::uint64_t key);

}  // namespace ulpscope::tokens
