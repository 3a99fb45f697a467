// Reductions over axes, and running sums.

#include "codecs/onnx/operators/reductions.hpp"

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

Value without_axes_unless_kept(const Site& site, const Value& reduced, const Indices& axes) {
  const Shape shape = reduced.shape();
  return site.flag("keepdims", true) ? reduced : reshape(reduced, shape.at(shape.other_axes(axes)));
}

Rule reduction(std::string_view op_type, Value (*reduce)(const Value&, const Indices&)) {
  return {op_type, [reduce](const Site& site) {
            const Value x = site.input();
            Indices axes = site.axes(site.list_or_input("axes", 1).value_or(Indices{}), x.rank());
            if (axes.empty() && site.flag("noop_with_empty_axes")) {
              return x;
            }
            if (axes.empty()) {
              axes = indices_below(x.rank());
            }
            return without_axes_unless_kept(site, reduce(x, axes), axes);
          }};
}

Results arg_max(const Site& site) {
  const Value x = site.input();
  const Index axis = site.axis(site.integer("axis", 0), x.rank());
  if (x.shape()[axis] == 0) {
    site.refuse(codes::invalid_axis, "has nothing to choose on axis ", axis, " of ", x.shape());
  }
  const Value place = place_of_greatest(x, axis, site.flag("select_last_index"));
  return without_axes_unless_kept(site, place, {axis});
}

Results cumulative_sum(const Site& site) {
  const Value x = site.input();
  const Index axis = site.axis(site.scalar_input(1).known_integers()[0], x.rank());
  const bool is_exclusive = site.flag("exclusive");
  return site.flag("reverse") ? reverse(running_sum(reverse(x, axis), axis, is_exclusive), axis)
                              : running_sum(x, axis, is_exclusive);
}

}  // namespace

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

Rules reduction_rules() {
  return {
      {"ArgMax", arg_max},
      {"CumSum", cumulative_sum},
      reduction("ReduceMax", greatest),
      reduction("ReduceMean", mean),
      reduction("ReduceMin", least),
      reduction("ReduceSum", sum),
  };
}

}  // namespace ulpscope::onnx
