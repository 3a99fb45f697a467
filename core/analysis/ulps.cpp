#include "analysis/ulps.hpp"

#include <bit>
#include <limits>

#include "analysis/doubles.hpp"
#include "support/argument_error.hpp"
#include "support/text.hpp"

namespace ulpscope {

Tensor errors_in_ulps(const Tensor& tensor, const Tensor& reference) {
  if (tensor.shape() != reference.shape()) {
    throw ArgumentError{text("a tensor of shape ", tensor.shape(),
                             " cannot be measured against one of shape ", reference.shape())};
  }
  const ElementType& type = tensor.element_type();
  const auto error_of = [&](double value, double expected, double gap) {
    if (std::isfinite(gap)) {
      return type.is_float() ? in_ulps(gap, expected, type.format()) : gap;
    }
    if (value == expected || (std::isnan(value) && std::isnan(expected))) {
      return 0.0;
    }
    return std::isnan(expected) ? std::numeric_limits<double>::infinity() : gap;
  };
  TensorBuffer errors{formats::float64, tensor.shape()};
  std::size_t index = 0;
  for_each_difference(tensor, reference, [&](double value, double expected, double gap) {
    errors.set(index++, Word{std::bit_cast<std::uint64_t>(error_of(value, expected, gap))});
  });
  return std::move(errors).finish();
}

}  // namespace ulpscope
