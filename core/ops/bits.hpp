#pragma once

// Logic on the bits of integer and bool tensors, which broadcast against each other.

#include "tensor/tensor.hpp"

namespace ulpscope::ops {

Tensor bits_and(const Tensor& x, const Tensor& y);
Tensor bits_or(const Tensor& x, const Tensor& y);
Tensor bits_xor(const Tensor& x, const Tensor& y);
Tensor bits_not(const Tensor& x);

/// The value of an integer's word. Huge ones stop at `saturated_index`, with their sign.
Index index_value(const ElementType& type, const Word& word);

}  // namespace ulpscope::ops
