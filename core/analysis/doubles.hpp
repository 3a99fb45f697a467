#pragma once

// Tensors as binary64 numbers, in which everything is measured.

#include <algorithm>
#include <array>
#include <cstring>

#include "tensor/tensor.hpp"

namespace ulpscope {

/// What binary64 cannot hold is rounded to odd, so that no number becomes infinite or zero.
Tensor as_doubles(const Tensor& tensor);

/// `tensor - reference`, taken in a format that holds both.
Tensor difference(const Tensor& tensor, const Tensor& reference);

/// Whether binary64 holds the type's numbers, or for integers is near enough.
bool fits_doubles(const ElementType& type);

/// Calls `visit` on corresponding elements of float64 tensors of one shape, in row-major order.
template <class Visit, class... Tensors>
void for_each_double(Visit visit, const Tensor& first, const Tensors&... rest) {
  constexpr Index block_size = 512;
  std::array readers{ElementReader{first}, ElementReader{rest}...};
  std::array<std::array<double, block_size>, readers.size()> blocks;
  for (Index left = first.element_count(); left > 0; left -= block_size) {
    const auto count = static_cast<std::size_t>(std::min(left, block_size));
    for (std::size_t i = 0; i < readers.size(); ++i) {
      std::memcpy(blocks[i].data(), readers[i].next(count), count * sizeof(double));
    }
    for (std::size_t i = 0; i < count; ++i) {
      std::apply([&](const auto&... block) { visit(block[i]...); }, blocks);
    }
  }
}

/// Calls `visit(value, reference value, difference)` on each element. The difference of wide
/// formats keeps the digits that their values lose as doubles.
template <class Visit>
void for_each_difference(const Tensor& tensor, const Tensor& reference, Visit visit) {
  if (fits_doubles(tensor.element_type()) && fits_doubles(reference.element_type())) {
    for_each_double([&](double x, double y) { visit(x, y, x - y); }, as_doubles(tensor),
                    as_doubles(reference));
  } else {
    for_each_double(visit, as_doubles(tensor), as_doubles(reference),
                    as_doubles(difference(tensor, reference)));
  }
}

}  // namespace ulpscope
