#include "codecs/arrays/reductions.hpp"

#include "codecs/arrays/elementwise.hpp"

namespace ulpscope::arrays {
namespace {

Value place_of(const Value& extreme, const Value& x, Index axis, bool takes_last) {
  const Value is_chosen = either(compare(x, "EQ", extreme), compare(x, "NE", x));
  const Value places = iota(x.builder(), x.shape(), axis);
  return takes_last ? greatest(select(is_chosen, places, places.lowest()), {axis})
                    : least(select(is_chosen, places, places.highest()), {axis});
}

/// Each window reaches back to the start of the axis.
Value running(const Value& x, Index axis, bool is_exclusive, std::string_view combiner,
              double initial) {
  const Index extent = x.shape()[axis];
  if (extent == 0) {
    return x;
  }
  const Indices zeros(x.shape().extents().size());
  const Indices ones(zeros.size(), 1);
  const auto on_axis = [&](const Indices& others, Index value) {
    return Shape{others}.with(axis, value).extents();
  };
  const Value terms =
      is_exclusive ? pad(x, on_axis(zeros, 1), on_axis(zeros, -1), x.number(initial)) : x;
  return make("ulpscope.reduce_window", {terms, x.number(initial)},
              {{"window_dimensions", on_axis(ones, extent)},
               {"window_strides", ones},
               {"padding_low", on_axis(zeros, extent - 1)},
               {"padding_high", zeros},
               {"base_dilations", ones},
               {"window_dilations", ones},
               {"combiner", text(combiner)}});
}

}  // namespace

Value place_of_greatest(const Value& x, Index axis, bool takes_last) {
  return place_of(greatest(x, {axis}), x, axis, takes_last);
}

Value place_of_least(const Value& x, Index axis, bool takes_last) {
  return place_of(least(x, {axis}), x, axis, takes_last);
}

Value running_sum(const Value& x, Index axis, bool is_exclusive) {
  return running(x, axis, is_exclusive, "add", 0);
}

Value running_product(const Value& x, Index axis, bool is_exclusive) {
  return running(x, axis, is_exclusive, "multiply", 1);
}

Value product_over(const Value& x, const Indices& axes) {
  return reduce(x, axes, "multiply", x.number(1));
}

Value finite_peak(const Value& x, const Indices& axes) {
  const Value peak = greatest(x, axes);
  return select(is_finite(peak), peak, x.number(0));
}

Value scale_over(const Value& x, const Indices& axes) {
  const Value peak = finite_peak(absolute(x), axes);
  return select(compare(peak, "EQ", x.number(0)), x.number(1), peak);
}

Value root_of_powers(const Value& x, double p, const std::function<Value(const Value&)>& add_up) {
  if (p == 1) {
    return add_up(absolute(x));
  }
  if (p == 2) {
    return square_root(add_up(x * x));
  }
  const Value total = add_up(elementwise("pow", {absolute(x), x.number(p)}));
  return elementwise("pow", {total, x.number(1 / p)});
}

Value lp_norm(const Value& x, const Indices& axes, double p) {
  const Value scale = scale_over(x, axes);
  return root_of_powers(x / scale, p, [&](const Value& terms) { return sum(terms, axes); }) * scale;
}

}  // namespace ulpscope::arrays
