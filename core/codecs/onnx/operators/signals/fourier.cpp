// Fourier transforms, as products with tables of sines and cosines. They are declared in float64,
// since a plain sum in the signal's type would be far less accurate than a runtime's FFT.

#include <cmath>

#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/signals/angles.hpp"

namespace ulpscope::onnx {
namespace {

/// Longer lines are split into two shorter transforms, where their length has a factor.
constexpr Index longest_direct_transform = 512;

/// Each part has its lines along the last axis.
struct Complex {
  Value real;
  std::optional<Value> imaginary;

  [[nodiscard]] Complex changed(const std::function<Value(const Value&)>& change) const {
    return {change(real), imaginary.transform(change)};
  }
};

/// e^(-2πi row column / period)
Complex roots_of_unity(Builder& builder, Index rows, Index columns, Index period) {
  const Value row = iota(builder, {rows, columns}, 0);
  const Value steps = row * iota(builder, {rows, columns}, 1);
  const Value places = elementwise("ulpscope.remainder", {steps, integers(builder, {period}, {})});
  const Value circle = iota(builder, {period}, 0);
  const Value cosines =
      beyond_plans({circle}, [&](const Values& step) { return of_turns("cos", step[0], period); });
  const Value sines =
      beyond_plans({circle}, [&](const Values& step) { return -of_turns("sin", step[0], period); });
  return {take(cosines, 0, places), take(sines, 0, places)};
}

/// `roots` has both parts. `times` multiplies two real tensors.
Complex times_roots(const Complex& x, const Complex& roots,
                    Value (*times)(const Value&, const Value&)) {
  const Value real = times(x.real, roots.real);
  const Value imaginary = times(x.real, *roots.imaginary);
  if (!x.imaginary) {
    return {real, imaginary};
  }
  return {real - times(*x.imaginary, *roots.imaginary),
          imaginary + times(*x.imaginary, roots.real)};
}

Value with_last_axes_swapped(const Value& x) {
  Indices order = indices_below(x.rank());
  std::swap(order[x.rank() - 2], order.back());
  return permute(x, order);
}

/// The greatest that is at most its square root.
Index balanced_factor(Index length) {
  auto factor = static_cast<Index>(std::sqrt(static_cast<double>(length)));
  while (length % factor != 0) {
    --factor;
  }
  return factor;
}

/// The first `count` frequencies of each line. Long lines take a step of Cooley and Tukey.
Complex transformed(const Complex& x, Index count) {
  Builder& builder = x.real.builder();
  const Shape shape = x.real.shape();
  const Index length = shape.back();
  const Index rows = length > longest_direct_transform ? balanced_factor(length) : 1;
  if (rows == 1) {
    return times_roots(
        x, roots_of_unity(builder, length, count, length),
        [](const Value& lines, const Value& table) { return make("matmul", {lines, table}); });
  }
  const Index columns = length / rows;
  const Shape folded = shape.with(shape.rank() - 1, rows) + Shape{columns};
  const Complex by_column = transformed(
      x.changed([&](const Value& part) { return with_last_axes_swapped(reshape(part, folded)); }),
      rows);
  const Complex turned = times_roots(by_column, roots_of_unity(builder, columns, rows, length),
                                     [](const Value& lhs, const Value& rhs) { return lhs * rhs; });
  return transformed(turned.changed(with_last_axes_swapped), columns)
      .changed([&](const Value& part) {
        return slice(reshape(with_last_axes_swapped(part), shape), shape.rank() - 1, 0, count);
      });
}

/// From a last axis that holds the real part, and perhaps the imaginary one.
Complex parts_of(const Site& site, const Value& given) {
  const Shape shape = given.shape();
  if (!given.element().is_float() || (shape.back() != 1 && shape.back() != 2)) {
    site.refuse(codes::shape_mismatch, "needs floats with a last dimension of 1 or 2, but got ",
                given.element(), shape);
  }
  const Value x = convert(given, formats::float64);
  const auto part = [&](Index place) {
    return reshape(slice(x, x.rank() - 1, place, 1), shape.before(x.rank() - 1));
  };
  return {part(0), shape.back() == 2 ? std::optional{part(1)} : std::nullopt};
}

Value joined_parts(const Site& site, const Complex& x) {
  const Shape shape = x.real.shape() + Shape{1};
  Values parts{reshape(x.real, shape)};
  if (x.imaginary) {
    parts.push_back(reshape(*x.imaginary, shape));
  }
  return convert(concatenate(parts, x.real.rank()), site.input().element());
}

/// Cut, or filled with zeros.
Complex with_length(const Complex& x, Index length) {
  const Shape shape = x.real.shape();
  const Indices none(shape.extents().size());
  const Indices growth = Shape{none}.with(shape.rank() - 1, length - shape.back()).extents();
  return x.changed([&](const Value& part) {
    return length == shape.back() ? part : pad(part, none, growth, part.number(0));
  });
}

Complex conjugate(const Complex& x) {
  return {x.real, x.imaginary.transform([](const Value& part) { return -part; })};
}

/// The frequencies of a real signal that lie above the middle mirror those below.
Complex whole_spectrum(const Complex& given, Index length) {
  const Complex half = with_length(given, (length / 2) + 1);
  const Index axis = half.real.rank() - 1;
  const Complex mirrored = conjugate(half.changed(
      [&](const Value& part) { return reverse(slice(part, axis, 1, (length - 1) / 2), axis); }));
  return {concatenate({half.real, mirrored.real}, axis),
          half.imaginary.transform(
              [&](const Value& part) { return concatenate({part, *mirrored.imaginary}, axis); })};
}

/// The terms are divided first, so that their sum overflows only if the result does.
Complex inverse_transformed(const Complex& x) {
  const Index length = x.real.shape().back();
  const Complex shares = conjugate(x).changed(
      [&](const Value& part) { return part * part.number(1 / static_cast<double>(length)); });
  return conjugate(transformed(shares, length));
}

Results discrete_transform(const Site& site) {
  const Value x = site.input_of_rank(0, 2);
  Index written = site.integer("axis", site.opset() < 20 ? 1 : -2);
  if (site.optional_input(2)) {
    written = site.scalar_input(2).known_integers()[0];
  }
  const Index axis = site.axis(written, x.rank());
  if (axis == x.rank() - 1) {
    site.refuse(codes::invalid_axis, "cannot transform the last axis, which holds the two parts");
  }
  const bool is_inverse = site.flag("inverse");
  const bool is_one_sided = site.flag("onesided");
  Index length = is_inverse && is_one_sided ? 2 * (x.shape()[axis] - 1) : x.shape()[axis];
  if (site.optional_input(1)) {
    length = site.scalar_input(1).known_integers()[0];
  }
  site.require_list("dft_length", {length}, 1, 1);
  Indices swapped = indices_below(x.rank() - 1);
  std::swap(swapped[axis], swapped.back());
  const auto swap_axes = [&](const Value& part) { return permute(part, swapped); };
  Complex lines = parts_of(site, x).changed(swap_axes);
  if (!is_inverse) {
    lines = transformed(with_length(lines, length), is_one_sided ? (length / 2) + 1 : length);
  } else if (is_one_sided) {
    lines = {inverse_transformed(whole_spectrum(lines, length)).real};
  } else {
    lines = inverse_transformed(with_length(lines, length));
  }
  return joined_parts(site, lines.changed(swap_axes));
}

Results short_time_transform(const Site& site) {
  // PyTorch's older exporter leaves the last axis off a real signal.
  const Value given = site.input_of_rank(0, 2, 3);
  const Value signal = given.rank() == 2 ? reshape(given, given.shape() + Shape{1}) : given;
  const auto window = site.optional_input(2);
  const Index step = site.scalar_input(1).known_integers()[0];
  Index length = window ? window->shape().element_count() : signal.shape()[1];
  if (site.optional_input(3)) {
    length = site.scalar_input(3).known_integers()[0];
  }
  site.require_list("frame_step and frame_length", {step, length}, 2, 1);
  if (length > signal.shape()[1]) {
    site.refuse(codes::shape_mismatch, "cannot fit a frame of ", length, " into ", given.shape());
  }
  if (window && window->shape() != Shape{length}) {
    site.refuse(codes::shape_mismatch, "has frames of ", length, ", but a window of ",
                window->shape());
  }
  Builder& builder = site.builder();
  const Shape frames{((signal.shape()[1] - length) / step) + 1, length};
  const Value frame = iota(builder, frames, 0);
  const Value starts = frame * integers(builder, {step}, {});
  const Value places = starts + iota(builder, frames, 1);
  const Complex lines = parts_of(site, signal).changed([&](const Value& part) {
    const Value cut = take(part, 1, places);
    return window ? cut * convert(*window, formats::float64) : cut;
  });
  return joined_parts(site,
                      transformed(lines, site.flag("onesided", true) ? (length / 2) + 1 : length));
}

}  // namespace

Rules fourier_rules() {
  return {
      {"DFT", discrete_transform, {3, {{"axis", 17, 19}, {"inverse"}, {"onesided"}}}},
      {"STFT", short_time_transform, {4, {{"onesided"}}}},
  };
}

}  // namespace ulpscope::onnx
