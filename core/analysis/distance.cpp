#include "analysis/distance.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "support/argument_error.hpp"
#include "support/text.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {
namespace {

/// The L2 norm, scaled as it goes so that no square overflows or vanishes.
class Norm {
 public:
  void add(double value) {
    const double magnitude = std::abs(value);
    if (magnitude > scale_) {
      squares_ = 1 + (squares_ * (scale_ / magnitude) * (scale_ / magnitude));
      scale_ = magnitude;
    } else if (magnitude > 0) {
      squares_ += (magnitude / scale_) * (magnitude / scale_);
    }
  }

  [[nodiscard]] double over(const Norm& other) const {
    return scale_ == 0 ? 0 : (scale_ / other.scale_) * std::sqrt(squares_ / other.squares_);
  }

 private:
  double scale_ = 0;
  double squares_ = 0;
};

/// A format that holds the differences of two tensors without losing them.
Format common_format(const ElementType& lhs, const ElementType& rhs) {
  const auto precision = [](const ElementType& type) {
    return type.is_float() ? type.format().precision() : type.width();
  };
  const int needed = std::max(precision(lhs), precision(rhs));
  return needed <= formats::float64.precision()
             ? formats::float64
             : Format::standard(Format::max_exponent_bits,
                                Word::max_width - 1 - Format::max_exponent_bits);
}

double next_double(ElementReader& reader) {
  double value = 0;
  std::memcpy(&value, reader.next(1), sizeof value);
  return value;
}

}  // namespace

Distance measure_distance(const Tensor& tensor, const Tensor& reference) {
  if (tensor.shape() != reference.shape()) {
    throw ArgumentError{text("a tensor of shape ", tensor.shape(),
                             " cannot be compared with one of shape ", reference.shape())};
  }
  Arithmetic arithmetic;
  const Format common = common_format(tensor.element_type(), reference.element_type());
  const Tensor difference =
      arithmetic.subtract(arithmetic.cast(tensor, common), arithmetic.cast(reference, common));
  const Tensor got = arithmetic.cast(tensor, formats::float64);
  const Tensor wanted = arithmetic.cast(reference, formats::float64);
  const Tensor gaps = arithmetic.cast(difference, formats::float64);

  Distance distance;
  Norm error;
  Norm size;
  bool is_lost = false;
  ElementReader got_reader{got};
  ElementReader wanted_reader{wanted};
  ElementReader gap_reader{gaps};
  for (Index i = 0; i < tensor.element_count(); ++i) {
    const double x = next_double(got_reader);
    const double y = next_double(wanted_reader);
    const double gap = next_double(gap_reader);
    distance.is_finite &= std::isfinite(x);
    if (std::isfinite(gap)) {
      error.add(gap);
      size.add(y);
    } else {
      is_lost |= x != y && !(std::isnan(x) && std::isnan(y));
    }
  }
  distance.relative_error = is_lost ? std::numeric_limits<double>::infinity() : error.over(size);
  return distance;
}

}  // namespace ulpscope
