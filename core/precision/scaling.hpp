#pragma once

#include "tensor/tensor.hpp"

namespace ulpscope {

/// Each element times 2^exponent, rounded once to its own format. It throws `ArgumentError` unless
/// the tensor holds floats and the exponent is from -1000 to 1000.
Tensor times_power_of_two(const Tensor& tensor, int exponent);

}  // namespace ulpscope
