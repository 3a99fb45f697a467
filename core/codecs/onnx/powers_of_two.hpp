#pragma once

// ONNX's float8e8m0, in which a byte e is 2^(e - 127), and 255 is a NaN.

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

/// Every format here has a sign, a zero and a fraction. This is the narrowest that holds all the
/// numbers of float8e8m0, and it stands for that type.
inline constexpr Format float8e8m0 = Format::standard(8, 1);

/// From a uint8 for each element, as a file stores them.
Tensor powers_of_two(const Tensor& exponents);

/// A Cast or CastLike to that type, under the node's `round_mode` and `saturate`.
Value cast_to_power_of_two(const Site& site);

}  // namespace ulpscope::onnx
