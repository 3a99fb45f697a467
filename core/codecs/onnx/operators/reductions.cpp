// Reductions over axes, running totals, and the places of extremes.

#include "codecs/arrays/reductions.hpp"

#include "codecs/arrays/elementwise.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/indexing/indices.hpp"

namespace ulpscope::onnx {
namespace {

using Reduction = std::function<Value(const Value&, const Indices&)>;

Value without_axes_unless_kept(const Site& site, const Value& reduced, const Indices& axes) {
  const Shape shape = reduced.shape();
  return site.flag("keepdims", true) ? reduced : reshape(reduced, shape.at(shape.other_axes(axes)));
}

/// `axes` is an attribute until `input_opset`.
Rule reduction(std::string_view op_type, const Reduction& combine, Index input_opset = 18) {
  return {op_type,
          [combine](const Site& site) {
            const Value x = site.input();
            Indices axes = site.axes(site.list_or_input("axes", 1).value_or(Indices{}), x.rank());
            if (axes.empty() && !site.flag("noop_with_empty_axes")) {
              axes = indices_below(x.rank());
            }
            return without_axes_unless_kept(site, combine(x, axes), axes);
          },
          {2, {{"axes", 1, input_opset - 1}, {"keepdims"}, {"noop_with_empty_axes", input_opset}}}};
}

/// Over no axes, even a -0 stays as it is.
Value sum_if_any(const Value& x, const Indices& axes) { return axes.empty() ? x : sum(x, axes); }

Value mean_if_any(const Value& x, const Indices& axes) { return axes.empty() ? x : mean(x, axes); }

/// A result for integers is truncated.
Reduction through_floats(const Reduction& combine) {
  return [combine](const Value& x, const Indices& axes) {
    const Value operand = x.element().is_float() ? x : convert(x, formats::float64);
    return convert(combine(operand, axes), x.element());
  };
}

Value euclidean_norm(const Value& x, const Indices& axes) {
  if (x.element().is_float()) {
    return lp_norm(x, axes, 2);
  }
  return beyond_plans({sum(x * x, axes)}, [&](const Values& total) {
    return convert(square_root(convert(total[0], formats::float64)), x.element());
  });
}

Value log_of_sum(const Value& x, const Indices& axes) {
  return make("ulpscope.log", {sum(x, axes)});
}

Value log_sum_exp(const Value& given, const Indices& axes) {
  const Value x = widened(given);
  const Value peak = finite_peak(x, axes);
  return log_of_sum(make("exp", {x - peak}), axes) + peak;
}

Rule place_of_extreme(std::string_view op_type, Value (*find_place)(const Value&, Index, bool)) {
  return {op_type,
          [find_place](const Site& site) {
            const Value x = site.input();
            const Index axis = site.axis(site.integer("axis", 0), x.rank());
            if (x.shape()[axis] == 0) {
              site.refuse(codes::invalid_axis, "has nothing to choose on axis ", axis, " of ",
                          x.shape());
            }
            const Value place = find_place(x, axis, site.flag("select_last_index"));
            return without_axes_unless_kept(site, place, {axis});
          },
          {1, {{"axis"}, {"keepdims"}, {"select_last_index", 12}}}};
}

/// Keys in whose total order the wanted elements are greatest. The two zeros tie, and a NaN counts
/// as the largest number.
Value ranking_keys(const Value& x, bool wants_largest) {
  if (!x.element().is_float()) {
    return wants_largest ? x : make("ulpscope.not", {x});
  }
  const Value keys = select(compare(x, "LT", x.number(0)), x, absolute(x));
  return wants_largest ? keys : -keys;
}

/// The results are sorted, even where they need not be.
Results top_k(const Site& site) {
  const Value x = site.input_of_rank(0, 1);
  const Index axis = site.axis(site.integer("axis", -1), x.rank());
  const Index k = site.opset() < 10 ? site.integer("k") : site.scalar_input(1).known_integers()[0];
  if (k < 0 || k > x.shape()[axis]) {
    site.refuse(codes::shape_mismatch, "cannot take ", k, " elements from axis ", axis, " of ",
                x.shape());
  }
  Indices swapped = indices_below(x.rank());
  std::swap(swapped[axis], swapped.back());
  const Value keys = permute(ranking_keys(x, site.flag("largest", true)), swapped);
  const Value chosen = make("ulpscope.top_k", {keys}, {{"k", k}, {"result", Index{1}}}, int32);
  const Value places = permute(chosen, swapped);
  return Values{gather_elements(x, axis, places), convert(places, int64)};
}

Rule cumulative(std::string_view op_type, Value (*accumulate)(const Value&, Index, bool)) {
  return {op_type,
          [accumulate](const Site& site) {
            const Value x = site.input();
            const Index axis = site.axis(site.scalar_input(1).known_integers()[0], x.rank());
            const bool is_exclusive = site.flag("exclusive");
            return site.flag("reverse")
                       ? reverse(accumulate(reverse(x, axis), axis, is_exclusive), axis)
                       : accumulate(x, axis, is_exclusive);
          },
          {2, {{"exclusive"}, {"reverse"}}}};
}

Value log_add_exp(const Value& x, const Value& y) {
  const Value high = maximum(x, y);
  const Value gap = minimum(x, y) - select(is_finite(high), high, high.number(0));
  return high + make("ulpscope.log1p", {make("exp", {gap})});
}

/// No one peak suits every prefix, so each step joins two runs of equal length.
Results cumulative_log_sum_exp(const Site& site) {
  Value totals = widened(site.input());
  const Index axis = site.axis(site.integer("axis", 0), totals.rank());
  const Index extent = totals.shape()[axis];
  for (Index run = 1; run < extent; run *= 2) {
    const Value earlier = slice(totals, axis, 0, extent - run);
    const Value longer = log_add_exp(earlier, slice(totals, axis, run, extent - run));
    totals = concatenate({slice(totals, axis, 0, run), longer}, axis);
  }
  return convert(totals, site.input().element());
}

}  // namespace

Rules reduction_rules() {
  return {
      reduction("ReduceL1",
                [](const Value& x, const Indices& axes) { return sum(absolute(x), axes); }),
      reduction("ReduceL2", euclidean_norm),
      reduction("ReduceLogSum", through_floats(log_of_sum)),
      reduction("ReduceLogSumExp", through_floats(log_sum_exp)),
      reduction("ReduceMax", greatest),
      reduction("ReduceMean", mean_if_any),
      reduction("ReduceMin", least),
      reduction("ReduceProd", product_over),
      reduction("ReduceSum", sum_if_any, 13),
      reduction("ReduceSumSquare",
                [](const Value& x, const Indices& axes) { return sum(x * x, axes); }),
      place_of_extreme("ArgMax", place_of_greatest),
      place_of_extreme("ArgMin", place_of_least),
      cumulative("CumProd", running_product),
      cumulative("CumSum", running_sum),
      {"LogCumSumExp", cumulative_log_sum_exp, {1, {{"axis"}}}},
      {"TopK", top_k, {2, {{"axis"}, {"k", 1, 9}, {"largest", 11}, {"sorted", 11}}}},
  };
}

}  // namespace ulpscope::onnx
