#include "tensor/lanes/bounds.hpp"

#include <array>

#include "tensor/lanes/register.hpp"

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

#ifdef __AVX2__
/// The loop of `bounds_of` in whole registers. It gives how many values it has taken.
template <class Real>
std::size_t take_in_registers(std::span<const Real> values, Vector<Real>& largest,
                              Vector<Real>& smallest, Mask<Real>& nans) {
  using Wide = Register<Real>;
  using WideMask = decltype(Wide{} < Wide{});
  constexpr std::size_t width = register_bytes / sizeof(Real);
  Wide most{};
  Wide least = infinity<Real> - Wide{};
  WideMask unordered{};
  const std::size_t count = values.size() / width * width;
  for (std::size_t i = 0; i < count; i += width) {
    Wide size;
    std::memcpy(&size, &values[i], sizeof size);
    size = __builtin_elementwise_abs(size);
    const auto before = std::bit_cast<Wide>(std::bit_cast<WideMask>(size) - 1);
    most = most < size ? size : most;
    least = before < least ? before : least;
    unordered |= size != size;
  }
  using Vectors = std::array<Vector<Real>, register_bytes / sizeof(Vector<Real>)>;
  for (std::size_t part = 0; part < std::tuple_size_v<Vectors>; ++part) {
    largest = at_least(largest, std::bit_cast<Vectors>(most)[part]);
    smallest = at_most(smallest, std::bit_cast<Vectors>(least)[part]);
    nans |= bits_of(std::bit_cast<Vectors>(unordered)[part]);
  }
  return count;
}
#endif

}  // namespace

template <class Real>
Bounds bounds_of(std::span<const Real> values) {
  Vector<Real> largest{};
  Vector<Real> smallest = splat(infinity<Real>);
  Mask<Real> nans{};
  std::size_t done = 0;
#ifdef __AVX2__
  done = take_in_registers(values, largest, smallest, nans);
#endif
  for (std::size_t i = done; i < values.size(); i += lane_count<Real>) {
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
