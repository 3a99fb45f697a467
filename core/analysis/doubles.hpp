#pragma once

// Tensors as binary64 numbers, in which everything is measured.

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "tensor/lanes/codec.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// What binary64 cannot hold is rounded to odd, so that no number becomes infinite or zero.
Tensor as_doubles(const Tensor& tensor);

/// `tensor - reference`, taken in a format that holds both.
Tensor difference(const Tensor& tensor, const Tensor& reference);

/// A plan turns the lowest and largest number of a model's type into those of its own format, and
/// that is no error. This is `reference` with the tensor's value wherever both are at such an end.
Tensor with_ends_of(const Tensor& tensor, const Tensor& reference);

/// Whether binary64 holds the type's numbers, or for integers is near enough.
bool fits_doubles(const ElementType& type);

/// Whether any element is the lowest or the largest number of its format, as far as doubles tell.
bool reaches_ends(const Tensor& tensor);

/// Hands out a tensor's elements as `as_doubles` gives them, where it can with no copy of the
/// whole.
class DoubleReader {
 public:
  static constexpr Index run_length = 512;

  explicit DoubleReader(const Tensor& tensor);

  /// They are valid until the next call.
  std::span<const double> next(std::size_t count);

 private:
  /// Absent where the words are doubles.
  std::optional<lanes::Codec<double>> codec_;
  Tensor tensor_;
  ElementReader words_;
  std::array<double, run_length> values_;
};

/// Calls `visit` on corresponding runs of tensors of one shape, as doubles and in row-major order.
template <class Visit, class... Tensors>
void for_each_run(Visit visit, const Tensor& first, const Tensors&... rest) {
  constexpr Index run_length = DoubleReader::run_length;
  std::array readers{DoubleReader{first}, DoubleReader{rest}...};
  for (Index left = first.element_count(); left > 0; left -= run_length) {
    const auto count = static_cast<std::size_t>(std::min(left, run_length));
    std::apply([&](auto&... reader) { visit(reader.next(count)...); }, readers);
  }
}

/// The same element by element.
template <class Visit, class... Tensors>
void for_each_double(Visit visit, const Tensors&... tensors) {
  const auto visit_run = [&](std::span<const double> first, auto... rest) {
    for (std::size_t i = 0; i < first.size(); ++i) {
      visit(first[i], rest[i]...);
    }
  };
  for_each_run(visit_run, tensors...);
}

/// Calls `visit(value, reference value, difference)` on each element. The difference of wide
/// formats keeps the digits that their values lose as doubles.
template <class Visit>
void for_each_difference(const Tensor& tensor, const Tensor& given, Visit visit) {
  const Tensor reference = with_ends_of(tensor, given);
  if (fits_doubles(tensor.element_type()) && fits_doubles(reference.element_type())) {
    for_each_double([&](double x, double y) { visit(x, y, x - y); }, tensor, reference);
  } else {
    for_each_double(visit, tensor, reference, difference(tensor, reference));
  }
}

}  // namespace ulpscope
