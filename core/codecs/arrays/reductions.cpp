#include "codecs/arrays/reductions.hpp"

namespace ulpscope::arrays {

Value place_of_greatest(const Value& x, Index axis, bool takes_last) {
  const Value is_greatest = compare(x, "EQ", greatest(x, {axis}));
  const Value is_chosen = make("ulpscope.or", {is_greatest, compare(x, "NE", x)});
  const Value places = iota(x.builder(), x.shape(), axis);
  return takes_last ? greatest(select(is_chosen, places, places.lowest()), {axis})
                    : least(select(is_chosen, places, places.highest()), {axis});
}

/// Each window reaches back to the start of the axis.
Value running_sum(const Value& x, Index axis, bool is_exclusive) {
  const Index extent = x.shape()[axis];
  if (extent == 0) {
    return x;
  }
  const Indices zeros(x.shape().extents().size());
  const Indices ones(zeros.size(), 1);
  const auto on_axis = [&](const Indices& others, Index value) {
    return Shape{others}.with(axis, value).extents();
  };
  const Value terms = is_exclusive ? pad(x, on_axis(zeros, 1), on_axis(zeros, -1), x.number(0)) : x;
  return make("ulpscope.reduce_window", {terms, x.number(0)},
              {{"window_dimensions", on_axis(ones, extent)},
               {"window_strides", ones},
               {"padding_low", on_axis(zeros, extent - 1)},
               {"padding_high", zeros},
               {"base_dilations", ones},
               {"window_dilations", ones},
               {"combiner", text("add")}});
}

}  // namespace ulpscope::arrays
