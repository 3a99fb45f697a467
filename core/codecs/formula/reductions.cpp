// Functions that work along axes, and products.

#include "codecs/arrays/reductions.hpp"

#include "codecs/formula/functions.hpp"

namespace ulpscope::formula {
namespace {

using Reduce = Value (*)(const Value&, const Indices&);

Value flattened(const Value& x) { return arrays::reshape(x, {x.shape().element_count()}); }

/// Beside `np.sum`, a bare `sum` is Python's, which goes through the rows.
void refuse_if_built_in(const Call& call) {
  const Expression& called = call.expression;
  const bool is_built_in = called.is_call("sum") || called.is_call("max") || called.is_call("min");
  if (is_built_in && call.variables.is_python() && called.spelling == Expression::Spelling::bare &&
      call.operands[0].rank() > 1 && called.operands.back().keyword.empty()) {
    rewrite(called.word, text("np.", called.word), call.variables);
    fail(error(codes::rank_mismatch, "Python's own ", called.word, " works on whole rows")
             .with_fix(text("write np.", called.word, "(x), or np.", called.word, "(x, axis=0)")));
  }
}

Function reduction(std::string_view name, std::string_view description, Reduce reduce) {
  return {name, "x, axis=None, keepdims=False", description, 1, [reduce](const Call& call) {
            refuse_if_built_in(call);
            const Value& x = call.operands[0];
            Indices axes =
                call.find("axis") != nullptr ? call.wholes("axis") : indices_below(x.rank());
            Shape kept = x.shape();
            for (Index& axis : axes) {
              axis = checked_axis(axis, x.rank());
              kept = kept.with(axis, 1);
            }
            if (!kept.has_distinct_axes(axes)) {
              fail(error(codes::invalid_axis, "the axes ", axes, " name one twice"));
            }
            axes = kept.other_axes(kept.other_axes(axes));  // In rising order.
            return arrays::reshape(reduce(x, axes),
                                   call.flag("keepdims") ? kept : kept.at(kept.other_axes(axes)));
          }};
}

void require_elements(const Value& x, const Indices& axes) {
  if (x.shape().at(axes).element_count() == 0) {
    fail(error(codes::invalid_axis, "the axes ", axes, " of ", x.shape(), " hold no element"));
  }
}

/// The tensor with these axes made into one, the last.
Value with_axes_merged(const Value& x, const Indices& axes) {
  require_elements(x, axes);
  const Shape shape = x.shape();
  Indices order = shape.other_axes(axes);
  const Shape merged = shape.at(order) + Shape{shape.at(axes).element_count()};
  order.append_range(axes);
  return arrays::reshape(order == indices_below(x.rank()) ? x : arrays::permute(x, order), merged);
}

Value sum(const Value& x, const Indices& axes) { return arrays::sum(as_float(x), axes); }

/// One node, so that `compute=` rounds nothing between the sum and the division, in a loop too.
Value mean(const Value& x, const Indices& axes) {
  const Value lines = with_axes_merged(as_float(x), axes);
  return arrays::make("reduce_mean", {lines},
                      {{"axes", Indices{lines.rank() - 1}}, {"keepdim", false}});
}

Value greatest(const Value& x, const Indices& axes) {
  require_elements(x, axes);
  return arrays::greatest(x, axes);
}

Value least(const Value& x, const Indices& axes) {
  require_elements(x, axes);
  return arrays::least(x, axes);
}

Value arg_max(const Value& x, const Indices& axes) {
  const Value lines = with_axes_merged(x, axes);
  return arrays::place_of_greatest(lines, lines.rank() - 1, false);
}

Value count_nonzero(const Value& x, const Indices& axes) {
  return arrays::sum(arrays::convert(arrays::convert(x, ElementType::boolean()), arrays::int64),
                     axes);
}

Value cumulative_sum(const Call& call) {
  const Value x = call.find("axis") != nullptr ? call.real() : flattened(call.real());
  return arrays::running_sum(x, checked_axis(call.whole("axis"), x.rank()), false);
}

Value softmax(const Call& call) {
  const Value x = call.real();
  return arrays::make("softmax", {x}, {{"axis", checked_axis(call.whole("axis", -1), x.rank())}});
}

Value matrix_product(const Call& call) {
  refuse_two_masks(call);
  return arrays::make("matmul", {call.real(0), call.real(1)});
}

/// Past two axes NumPy's `dot` is another function than its `matmul`.
Value dot(const Call& call) {
  if (call.operands[1].rank() > 2) {
    fail(error(codes::rank_mismatch, "dot takes a vector or a matrix on the right")
             .with_fix("write x @ y for a batch of products"));
  }
  return matrix_product(call);
}

}  // namespace

Functions reduction_functions() {
  return {
      reduction("sum", "Adds from +0 in row-major order, rounding at each step", sum),
      reduction("mean", "The sum, divided by the count", mean),
      reduction("max", "The greatest element, or a NaN if there is one", greatest),
      reduction("min", "The least element, or a NaN if there is one", least),
      reduction("argmax", "The first index of the greatest element, as an integer", arg_max),
      reduction("count_nonzero", "How many elements are not zero, as an integer", count_nonzero),
      {"cumsum", "x, axis=None", "Each running sum", 1, cumulative_sum},
      {"softmax", "x, axis=-1", "exp(x - max(x)) over its sum", 1, softmax},
      {"matmul", "x, y", "x @ y: sums of rounded products", 2, matrix_product},
      {"dot", "x, y", "x @ y, for vectors and matrices", 2, dot},
  };
}

}  // namespace ulpscope::formula
