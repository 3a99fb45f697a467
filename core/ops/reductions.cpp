// Sums and means. A sum starts from +0 and goes by rising index.

#include <algorithm>

#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/formulas.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

Shape reduce_shape(const Check& check) {
  const Shape& shape = check.shape();
  const Indices& axes = checked_axes(check, "axes", shape);
  Shape kept = shape;
  for (const Index axis : axes) {
    if (shape[axis] == 0) {
      fail(error(codes::invalid_axis, check.name, " cannot reduce axis ", axis, " of ", shape,
                 ", which is empty")
               .in_field("axes")
               .expecting("a dimension of at least 1", 0));
    }
    kept = kept.with(axis, 1);
  }
  return check.node.flag("keepdim") ? kept : shape.at(shape.other_axes(axes));
}

/// One axis at a time, highest first, so a mean over two axes is a mean of means.
Tensor reduce_each_axis(const Call& call, const Formula& reduce_last_axis) {
  Indices axes = call.node.list("axes");
  std::ranges::sort(axes, std::greater{});
  Tensor result = call.operand();
  for (const Index axis : axes) {
    result = reduce_last_axis(move_axis(result, axis, result.rank() - 1));
  }
  return reshape(result, call.shape());
}

Tensor reduce_sum(const Call& call) {
  return reduce_each_axis(call, [&](const Tensor& x) { return call.arithmetic.sum(x); });
}

Tensor reduce_mean(const Call& call) {
  return reduce_each_axis(call, [&](const Tensor& x) { return mean(call.arithmetic, x); });
}

Tensor sum(const Call& call) { return call.arithmetic.sum(call.operand(), call.operand().rank()); }

Shape scalar_shape(const Check& check) {
  common_shape(check);
  return {};
}

Tensor mean_squared_error(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor difference = arithmetic.subtract(call.operand(0), call.operand(1));
  const Tensor total = arithmetic.contract(difference, difference, 0, difference.rank());
  return arithmetic.divide(total, constant(total, std::max<Index>(difference.element_count(), 1)));
}

}  // namespace

Operators reductions() {
  const std::vector<AttributeSpec> over_axes{{"axes", AttributeType::naturals},
                                             {"keepdim", AttributeType::boolean}};
  return {
      summing("sum", "sum", "The sum of all the elements, in row-major order", sum,
              {.shape_rule = scalar_shape,
               .autocasts_to_float32 = true,
               .positive = Positive::like_result}),
      summing("reduce_sum", "rsum", "Sums along each listed axis, highest first", reduce_sum,
              {.attributes = over_axes,
               .shape_rule = reduce_shape,
               .autocasts_to_float32 = true,
               .footprint = trace_reduction,
               .positive = Positive::like_result}),
      summing("reduce_mean", "mean", "Averages along each listed axis, highest first", reduce_mean,
              {.attributes = over_axes,
               .shape_rule = reduce_shape,
               .footprint = trace_reduction,
               .positive = Positive::like_result}),
      summing("mse_loss", "mse", "The mean of the squared differences", mean_squared_error,
              {.parents = {2}, .shape_rule = scalar_shape, .autocasts_to_float32 = true}),
  };
}

}  // namespace ulpscope::ops
