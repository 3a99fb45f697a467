// Reductions over axes, and running sums.

#include "codecs/arrays/reductions.hpp"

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
