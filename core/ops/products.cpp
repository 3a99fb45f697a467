// Matrix products. Each product is rounded before it is added.

#include "ops/factors.hpp"
#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

/// A vector is a row on the left of a product, and a column on its right.
Shape as_left_matrix(const Shape& shape) { return shape.rank() == 1 ? Shape{1} + shape : shape; }
Shape as_right_matrix(const Shape& shape) { return shape.rank() == 1 ? shape + Shape{1} : shape; }

Shape batch_of(const Shape& matrices) { return matrices.before(matrices.rank() - 2); }
Index rows_of(const Shape& matrices) { return matrices[matrices.rank() - 2]; }

Shape matmul_shape(const Check& check) {
  require_least_rank(check, 0, 1);
  require_least_rank(check, 1, 1);
  const Shape lhs = as_left_matrix(check.shape(0));
  const Shape rhs = as_right_matrix(check.shape(1));
  const std::string product = text(check.name, " of ", check.shape(0), " and ", check.shape(1));
  if (lhs.back() != rows_of(rhs)) {
    fail(error(codes::shape_mismatch, product, " needs equal inner dimensions, but they are ",
               lhs.back(), " and ", rows_of(rhs))
             .in_field("parents")
             .expecting(lhs.back(), rows_of(rhs))
             .with_fix(check.shape(1).rank() > 1 && lhs.back() == rhs.back()
                           ? "transpose the last two axes of the second operand"
                           : ""));
  }
  const auto batch = broadcast_shapes(batch_of(lhs), batch_of(rhs));
  if (!batch) {
    fail(error(codes::shape_mismatch, product, " needs leading axes that broadcast, but they are ",
               batch_of(lhs), " and ", batch_of(rhs))
             .in_field("parents")
             .expecting(batch_of(lhs), batch_of(rhs)));
  }
  const Shape rows = check.shape(0).rank() > 1 ? Shape{rows_of(lhs)} : Shape{};
  const Shape columns = check.shape(1).rank() > 1 ? Shape{rhs.back()} : Shape{};
  return *batch + rows + columns;
}

Tensor matmul(const Call& call) {
  const Shape left = as_left_matrix(call.operand(0).shape());
  const Shape right = as_right_matrix(call.operand(1).shape());
  // One matrix on the right serves the whole batch, which then makes one large product.
  const Shape batch =
      right.rank() == 2 ? Shape{} : *broadcast_shapes(batch_of(left), batch_of(right));
  const auto batched = [&](const Tensor& matrices) {
    return batch.rank() == 0
               ? matrices
               : broadcast(matrices, batch + matrices.shape().from(matrices.rank() - 2));
  };
  const Factor rows = factor_of(call, 0, call.operand(0)).arranged([&](const Tensor& x) {
    return batched(reshape(x, left));
  });
  const Factor columns = factor_of(call, 1, call.operand(1)).arranged([&](const Tensor& x) {
    return batched(move_axis(reshape(x, right), right.rank() - 1, right.rank() - 2));
  });
  return reshape(contract(call, rows, columns, batch.rank(), 1), call.shape());
}

Shape linear_shape(const Check& check) {
  require_least_rank(check, 0, 1);
  const Node& node = check.node;
  const Shape& shape = check.shape();
  if (node.attributes.has("in_dim") && node.integer("in_dim") != shape.back()) {
    fail(error(codes::shape_mismatch, check.name, " takes ",
               counted(node.integer("in_dim"), "feature"), ", but its operand of shape ", shape,
               " has ", shape.back())
             .in_field("in_dim")
             .expecting(shape.back(), node.integer("in_dim")));
  }
  const Index declared = node.type.shape.rank() > 0 ? node.type.shape.back() : 1;
  return shape.with(shape.rank() - 1,
                    node.attributes.has("out_dim") ? node.integer("out_dim") : declared);
}

std::vector<WeightSpec> linear_weights(const Check& check) {
  const Index outputs = check.node.type.shape.back();
  return {{"weight", {outputs, check.shape().back()}}, {"bias", {outputs}}};
}

/// The bias comes last, and is not the first value of the sum.
Tensor linear(const Call& call) {
  const Factor rows = factor_of(call, 0, call.operand());
  const Tensor product = contract(call, rows, factor_of(call, 1, call.weight("weight")), 0, 1);
  return call.arithmetic.add(product, call.weight("bias"));
}

/// A matrix on the right is summed down its columns, but a stored one along its rows.
Indices inner_axis(const Node& node, std::size_t operand, Index rank) {
  return {operand == 1 && node.parents.size() == 2 && rank > 1 ? rank - 2 : rank - 1};
}

KernelLoop row_loop(const Check& check) { return {check.shape().back()}; }

void trace_matmul(Tracer& trace) {
  const bool has_rows = trace.shape(0).rank() > 1;
  const bool has_columns = trace.shape(1).rank() > 1;
  const Index batch_rank = trace.rank() - Index{has_rows} - Index{has_columns};
  for (const std::size_t operand : {0U, 1U}) {
    const Index own_batch_rank = trace.shape(operand).rank() - 2;
    for (Index axis = 0; axis < own_batch_rank; ++axis) {
      trace.follow(axis + batch_rank - own_batch_rank, operand, axis);
    }
  }
  if (has_rows) {
    trace.follow(batch_rank, 0, trace.shape(0).rank() - 2);
  }
  if (has_columns) {
    trace.follow(trace.rank() - 1, 1, trace.shape(1).rank() - 1);
  }
}

void trace_linear(Tracer& trace) {
  trace.follow_in_all(indices_below(trace.rank() - 1));
  trace.follow_in_weights(trace.rank() - 1, "out_dim");
}

}  // namespace

Operators products() {
  return {
      summing("matmul", "mm", "The matrix product, with NumPy's rules for vectors and batches",
              matmul,
              {.parents = {2},
               .attributes = with_scalings({}),
               .shape_rule = matmul_shape,
               .reads_in_pieces = true,
               .summed_axes = inner_axis,
               .loop = row_loop,
               .footprint = trace_matmul}),
      summing("linear", "lin", "A stored matrix times the last axis, plus a bias", linear,
              {.attributes = with_scalings({{"in_dim", AttributeType::natural, true},
                                            {"out_dim", AttributeType::natural, true}}),
               .shape_rule = linear_shape,
               .weights = linear_weights,
               .summed_axes = inner_axis,
               .loop = row_loop,
               .footprint = trace_linear}),
  };
}

}  // namespace ulpscope::ops
