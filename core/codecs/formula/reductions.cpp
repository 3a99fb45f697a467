// Functions that work along axes, and products.

#include "codecs/arrays/reductions.hpp"

#include <algorithm>

#include "codecs/formula/functions.hpp"

namespace ulpscope::formula {
namespace {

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

/// Python's own `max(a, b)` has no axis, and so shows itself by a fault in that.
void refuse_if_of_several(const Call& call, const std::function<void()>& read_axes) {
  const Expression& called = call.expression;
  const bool has_several = called.operands.size() > 1 && called.operands[1].keyword.empty();
  if ((called.is_call("max") || called.is_call("min")) && has_several &&
      called.spelling != Expression::Spelling::method && fault_of(read_axes)) {
    fail(error(codes::invalid_axis, called.word, " takes one tensor and an axis, and ",
               in_quotes(called.operands[1].source), " is no axis of ",
               in_quotes(called.operands[0].source))
             .with_fix(text("write ", called.word, "imum(x, y) for two values, or ", called.word,
                            "([x, y, z]) for more")));
  }
}

/// In rising order.
Indices axes_of(const Call& call) {
  const Shape shape = call.operands[0].shape();
  Indices axes = call.find("axis") != nullptr ? call.wholes("axis") : indices_below(shape.rank());
  for (Index& axis : axes) {
    axis = checked_axis(axis, shape.rank());
  }
  if (!shape.has_distinct_axes(axes)) {
    fail(error(codes::invalid_axis, "the axes ", axes, " name one twice"));
  }
  return shape.other_axes(shape.other_axes(axes));
}

Shape with_ones_at(Shape shape, const Indices& axes) {
  for (const Index axis : axes) {
    shape = shape.with(axis, 1);
  }
  return shape;
}

/// Gives a reduction's result the shape that the call asks for.
Value as_reduced(const Call& call, const Value& result, const Indices& axes) {
  const Shape kept = with_ones_at(call.operands[0].shape(), axes);
  return arrays::reshape(result, call.flag("keepdims") ? kept : kept.at(kept.other_axes(axes)));
}

Function reduction(std::string_view name, std::string_view description,
                   Value (*reduce)(const Value&, const Indices&)) {
  return {name, "x, axis=None, keepdims=False", description, 1, [reduce](const Call& call) {
            refuse_if_of_several(call, [&] { axes_of(call); });
            refuse_if_built_in(call);
            const Indices axes = axes_of(call);
            return as_reduced(call, reduce(call.operands[0], axes), axes);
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

Value arg_min(const Value& x, const Indices& axes) {
  const Value lines = with_axes_merged(x, axes);
  return arrays::place_of_least(lines, lines.rank() - 1, false);
}

Value product(const Value& x, const Indices& axes) {
  return arrays::product_over(as_float(x), axes);
}

Value log_sum_exp(const Value& given, const Indices& axes) {
  require_elements(given, axes);
  const Value x = as_float(given);
  const Value peak = arrays::finite_peak(x, axes);
  const Value total = arrays::sum(arrays::make("exp", {x - peak}), axes);
  return arrays::make("ulpscope.log", {total}) + peak;
}

/// In two passes, as NumPy's.
Value variance(const Call& call) {
  const Value x = call.real();
  const Indices axes = axes_of(call);
  const Value centred = x - arrays::reshape(formula::mean(x, axes), with_ones_at(x.shape(), axes));
  const Value squares = centred * centred;
  const double lost = call.number("ddof");
  if (lost == 0) {
    return as_reduced(call, formula::mean(squares, axes), axes);
  }
  const double count = static_cast<double>(x.shape().at(axes).element_count()) - lost;
  const Value total = arrays::sum(squares, axes);
  return as_reduced(call, total / x.number(std::max(count, 0.0)), axes);
}

Value deviation(const Call& call) { return arrays::square_root(variance(call)); }

/// Unscaled, as NumPy's, so its squares may overflow.
Value norm(const Call& call) {
  const Value x = call.real();
  const Indices axes = axes_of(call);
  const Expression* const order = call.find("ord");
  if (order != nullptr && (call.variables.known_number(*order) != 2 || axes.size() != 1)) {
    refuse(*order, error(codes::unsupported, "norm is only the root of the sum of the squares")
                       .with_fix("write sum(abs(x)) or max(abs(x)) for another norm of a vector"));
  }
  return as_reduced(call, arrays::square_root(arrays::sum(x * x, axes)), axes);
}

Value count_nonzero(const Value& x, const Indices& axes) {
  return arrays::sum(arrays::convert(arrays::convert(x, ElementType::boolean()), arrays::int64),
                     axes);
}

Value cumulative_sum(const Call& call) {
  const Value x = call.find("axis") != nullptr ? call.real() : flattened(call.real());
  return arrays::running_sum(x, checked_axis(call.whole("axis"), x.rank()), false);
}

Value holds_for_any(const Value& x, const Indices& axes) {
  return arrays::convert(count_nonzero(x, axes), ElementType::boolean());
}

Value holds_for_all(const Value& x, const Indices& axes) {
  const Value count = count_nonzero(x, axes);
  const Value total = arrays::integers(x.builder(), {x.shape().at(axes).element_count()}, {});
  return arrays::compare(count, "EQ", total);
}

Value cumulative_product(const Call& call) {
  const Value x = call.find("axis") != nullptr ? call.real() : flattened(call.real());
  return arrays::running_product(x, checked_axis(call.whole("axis"), x.rank()), false);
}

Value differences(const Call& call) {
  const bool is_mask = call.operands[0].element().is_bool();
  Value x = is_mask ? call.operands[0] : call.real();
  const Index axis = checked_axis(call.whole("axis", -1), x.rank());
  const Index order = call.whole("n", 1);
  if (order < 0) {
    fail(error(codes::invalid_attribute, "n cannot be negative"));
  }
  for (Index pass = 0; pass < order && x.shape()[axis] > 0; ++pass) {
    call.graph.spend_steps(3);
    const Index length = x.shape()[axis] - 1;
    const Value later = arrays::slice(x, axis, 1, length);
    const Value earlier = arrays::slice(x, axis, 0, length);
    x = is_mask ? arrays::compare(later, "NE", earlier) : later - earlier;
  }
  return x;
}

Value outer_product(const Call& call) {
  const Value x = call.real(0);
  const Value column = arrays::reshape(x, {x.shape().element_count(), 1});
  return column * flattened(call.real(1));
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
      reduction("argmin", "The first index of the least element, as an integer", arg_min),
      reduction("prod", "Multiplies from 1 in row-major order, rounding at each step", product),
      reduction("logsumexp", "log(sum(exp(x - max(x)))) + max(x)", log_sum_exp),
      reduction("any", "Whether some element is not zero", holds_for_any),
      reduction("all", "Whether no element is zero", holds_for_all),
      {"var", "x, axis=None, ddof=0, keepdims=False", "The mean square of x - mean(x)", 1,
       variance},
      {"std", "x, axis=None, ddof=0, keepdims=False", "sqrt(var(x))", 1, deviation},
      {"norm", "x, ord=None, axis=None, keepdims=False", "sqrt(sum(x * x))", 1, norm},
      reduction("count_nonzero", "How many elements are not zero, as an integer", count_nonzero),
      {"cumsum", "x, axis=None", "Each running sum", 1, cumulative_sum},
      {"cumprod", "x, axis=None", "Each running product", 1, cumulative_product},
      {"diff", "x, n=1, axis=-1", "Each element less the one before it", 1, differences},
      {"softmax", "x, axis=-1", "exp(x - max(x)) over its sum", 1, softmax},
      {"matmul", "x, y", "x @ y: sums of rounded products", 2, matrix_product},
      {"outer", "x, y", "Each element of x times each of y", 2, outer_product},
      {"dot", "x, y", "x @ y, for vectors and matrices", 2, dot},
  };
}

}  // namespace ulpscope::formula
