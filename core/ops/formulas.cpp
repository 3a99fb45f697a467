#include "ops/formulas.hpp"

#include <algorithm>
#include <utility>

#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {

Tensor branch(const Tensor& mask, const Tensor& x, const Formula& where_true,
              const Formula& where_false) {
  const Tensor first = where_true(take_where(mask, true, x));
  const Tensor second = where_false(take_where(mask, false, x));
  return merge(mask, first, second);
}

Tensor is_nan(Arithmetic& arithmetic, const Tensor& x) {
  return arithmetic.compare(x, Comparison::not_equal, x);
}

Tensor keep_greater(Arithmetic& arithmetic, const Tensor& best, const Tensor& candidate) {
  return select(arithmetic.compare(candidate, Comparison::greater, best), candidate, best);
}

Tensor fold_axis_by_halves(Tensor x, Index axis, const Combine& combine) {
  for (Index length = x.shape()[axis]; length > 1; length = x.shape()[axis]) {
    const Index half = (length + 1) / 2;
    x = combine(slice(x, axis, 0, half), slice(x, axis, length - half, half));
  }
  return x;
}

Tensor maximum_along(Arithmetic& arithmetic, Tensor x, Index axis) {
  return fold_axis_by_halves(std::move(x), axis, [&](const Tensor& lhs, const Tensor& rhs) {
    return arithmetic.maximum(lhs, rhs);
  });
}

Tensor clamped_square_root(Arithmetic& arithmetic, const Tensor& x) {
  return arithmetic.square_root(arithmetic.maximum(x, constant(x, 0)));
}

Tensor mean(Arithmetic& arithmetic, const Tensor& x, Index axis_count) {
  const Index count = x.shape().from(x.rank() - axis_count).element_count();
  return arithmetic.divide(arithmetic.sum(x, axis_count), constant(x, count));
}

Tensor with_trailing_axes(const Tensor& x, Index count) {
  return reshape(x, x.shape() + Shape{Indices(count, 1)});
}

std::string describe_first(const Tensor& mask, bool side, const Tensor& x) {
  const Tensor choices = mask.dense();
  const auto bytes = choices.bytes();
  const Index flat = std::ranges::find(bytes, static_cast<std::byte>(side)) - bytes.begin();
  const std::string value = to_decimal(x.element_type(), x.at(flat));
  Indices index = x.shape().extents();
  for (Index axis = x.rank() - 1, rest = flat; axis >= 0; --axis) {
    index[axis] = rest % x.shape()[axis];
    rest /= x.shape()[axis];
  }
  return x.rank() == 0 ? text("it is ", value) : text("element ", index, " is ", value);
}

Tensor in_type(Arithmetic& arithmetic, const Tensor& x, const ElementType& type) {
  return x.element_type() == type ? x : arithmetic.cast(x, type);
}

bool is_set(const Node& node, std::string_view flag) {
  return node.attributes.has(flag) && node.flag(flag);
}

std::size_t result_index(const Node& node) {
  // Any index past 32 bits is out of range, and must stay so.
  const Index index = node.attributes.has("result") ? node.integer("result") : 0;
  return static_cast<std::size_t>(std::min<Index>(index, INT32_MAX));
}

}  // namespace ulpscope::ops
