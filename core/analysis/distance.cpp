#include "analysis/distance.hpp"

#include <algorithm>
#include <limits>

#include "analysis/doubles.hpp"
#include "support/argument_error.hpp"
#include "support/text.hpp"
#include "tensor/lanes/vector.hpp"

namespace ulpscope {

void Norm::add(const Norm& other) {
  huge_ += other.huge_;
  ordinary_ += other.ordinary_;
  tiny_ += other.tiny_;
}

double Norm::value() const {
  if (huge_ > 0) {
    return std::sqrt(huge_ + (ordinary_ / scale / scale)) * scale;
  }
  return ordinary_ > 0 ? std::sqrt(ordinary_ + (tiny_ / scale / scale)) : std::sqrt(tiny_) / scale;
}

bool Distance::try_to_add(std::span<const double> values, std::span<const double> references) {
  using V = lanes::Vector<double>;
  if (values.size() % lanes::lane_count<double> != 0) {
    return false;
  }
  V errors{};
  V sizes{};
  lanes::Mask<double> differ{};
  for (std::size_t i = 0; i < values.size(); i += lanes::lane_count<double>) {
    const V reference = lanes::load(&references[i]);
    const V difference = lanes::load(&values[i]) - reference;
    errors += difference * difference;
    sizes += reference * reference;
    differ |= difference != 0;
  }
  const double error = errors[0] + errors[1];
  const double size = sizes[0] + sizes[1];
  if (!Norm::is_ordinary(size) || (lanes::any(differ) && !Norm::is_ordinary(error))) {
    return false;
  }
  error_.add_squares(error);
  size_.add_squares(size);
  return true;
}

void Distance::add(const Distance& other) {
  error_.add(other.error_);
  size_.add(other.size_);
  mismatches_ += other.mismatches_;
  has_masked_ |= other.has_masked_;
  is_otherwise_finite_ &= other.is_otherwise_finite_;
}

double Distance::relative_error() const {
  if (mismatches_ > 0) {
    return std::numeric_limits<double>::infinity();
  }
  return error_.value() == 0 ? 0 : error_.value() / size_.value();
}

Distance measure_distance(const Tensor& tensor, const Tensor& reference) {
  if (tensor.shape() != reference.shape()) {
    throw ArgumentError{text("a tensor of shape ", tensor.shape(),
                             " cannot be compared with one of shape ", reference.shape())};
  }
  Distance distance;
  for_each_difference(tensor, reference,
                      [&](double x, double y, double gap) { distance.add(x, y, gap); });
  return distance;
}

double largest_error(std::span<const Tensor> tensors, std::span<const Tensor> references) {
  double largest = 0;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    largest = std::max(largest, measure_distance(tensors[i], references[i]).relative_error());
  }
  return largest;
}

}  // namespace ulpscope
