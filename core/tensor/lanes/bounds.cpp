#include "tensor/lanes/bounds.hpp"

namespace ulpscope::lanes {
namespace {

template <class Real>
Real largest_finite(std::span<const Real> values) {
  Vector<Real> largest{};
  for (std::size_t i = 0; i < values.size(); i += lane_count<Real>) {
    const Vector<Real> value = load(&values[i]);
    largest = at_least(largest, from_bits<Real>(bits_of(magnitude(value)) & is_finite(value)));
  }
  return greatest_lane(largest);
}

}  // namespace

template <class Real>
Bounds bounds_of(std::span<const Real> values) {
  Vector<Real> largest{};
  Vector<Real> smallest = splat(infinity<Real>);
  Mask<Real> nans{};
  for (std::size_t i = 0; i < values.size(); i += lane_count<Real>) {
    const Vector<Real> size = magnitude(load(&values[i]));
    largest = at_least(largest, size);
    // The word before that of zero is a NaN, which is passed over.
    smallest = at_most(smallest, from_bits<Real>(bits_of(size) - 1));
    nans |= is_nan(size);
  }
  const Real greatest = greatest_lane(largest);
  const bool has_infinity = greatest == infinity<Real>;
  return {has_infinity ? largest_finite(values) : greatest, -greatest_lane(-smallest), has_infinity,
          any(nans)};
}

template Bounds bounds_of(std::span<const float>);
template Bounds bounds_of(std::span<const double>);

}  // namespace ulpscope::lanes
