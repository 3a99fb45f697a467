// Softmaxes and norms. Each keeps its operand's shape.

#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/formulas.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

Tensor divide_by_line_sum(Arithmetic& arithmetic, const Tensor& lines) {
  return arithmetic.divide(lines, with_trailing_axes(arithmetic.sum(lines)));
}

Shape softmax_shape(const Check& check) {
  checked_axis(check, "axis");
  return check.shape();
}

Tensor softmax(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Index axis = call.node.integer("axis");
  const Index last = call.operand().rank() - 1;
  const Tensor lines = move_axis(call.operand(), axis, last);
  const Tensor powers =
      arithmetic.exp(arithmetic.subtract(lines, maximum_along(arithmetic, lines, last)));
  return move_axis(divide_by_line_sum(arithmetic, powers), last, axis);
}

Shape masked_softmax_shape(const Check& check) {
  const Shape& mask = check.node.attributes.get<Tensor>("mask").shape();
  if (mask != check.shape()) {
    fail(error(codes::shape_mismatch, "the mask of ", check.name, " has the shape ", mask,
               ", but its operand has ", check.shape())
             .in_field("mask")
             .expecting(check.shape(), mask));
  }
  return mask;
}

/// The first allowed value of each line, replaced by each later allowed one that is greater.
Tensor greatest_allowed(Arithmetic& arithmetic, const Tensor& lines, const Tensor& allowed) {
  Tensor best = pick_trailing(lines, 1, 0);
  Tensor has_any = pick_trailing(allowed, 1, 0);
  for (Index i = 1; i < lines.shape().back(); ++i) {
    const Tensor value = pick_trailing(lines, 1, i);
    const Tensor is_allowed = pick_trailing(allowed, 1, i);
    best = select(is_allowed, select(has_any, keep_greater(arithmetic, best, value), value), best);
    has_any = arithmetic.maximum(has_any, is_allowed);
  }
  return with_trailing_axes(best);
}

Tensor masked_softmax(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor& x = call.operand();
  const Tensor& allowed = call.node.attributes.get<Tensor>("mask");
  const Tensor zeros = broadcast(constant(x, 0), x.shape());
  if (x.rank() == 0) {
    return select(allowed, constant(x, 1), zeros);
  }
  // Blocked values are never computed with, so that they raise no flag.
  const Tensor shift = broadcast(greatest_allowed(arithmetic, x, allowed), x.shape());
  const Tensor shifted =
      arithmetic.subtract(take_where(allowed, true, x), take_where(allowed, true, shift));
  const Tensor powers = merge(allowed, arithmetic.exp(shifted), take_where(allowed, false, zeros));
  // A line with nothing allowed is divided by 1, and stays all zeros.
  const Tensor totals = with_trailing_axes(arithmetic.sum(powers));
  return arithmetic.divide(
      powers, select(maximum_along(arithmetic, allowed, x.rank() - 1), totals, constant(x, 1)));
}

/// sqrt(maximum(maximum(variance, 0) + eps, 0))
Tensor deviation(const Call& call, const Tensor& variance) {
  Arithmetic& arithmetic = call.arithmetic;
  // Rounding `eps` is the making of a constant, so its flags are dropped.
  const Tensor epsilon = call.weights.contains("eps")
                             ? Arithmetic{}.cast(call.weight("eps"), call.element())
                             : constant(variance, 1, 100000);
  const Tensor clamped = arithmetic.maximum(variance, constant(variance, 0));
  return clamped_square_root(arithmetic, arithmetic.add(clamped, epsilon));
}

Shape layer_norm_shape(const Check& check) {
  const Index axis = checked_axis(check, "axis");
  if (check.shape().from(axis).element_count() == 0) {
    fail(error(codes::invalid_axis, check.name, " cannot normalise rows of shape ",
               check.shape().from(axis), ", which are empty")
             .in_field("axis")
             .expecting("rows of at least 1 element", 0));
  }
  return check.shape();
}

std::vector<WeightSpec> layer_norm_weights(const Check& check) {
  const Shape row = check.shape().from(check.node.integer("axis"));
  return {{"gamma", row, true}, {"beta", row, true}, {"eps", {}, true, true}};
}

Tensor layer_norm(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor& x = call.operand();
  const Index row_rank = x.rank() - call.node.integer("axis");
  const auto row_mean = [&](const Tensor& rows) {
    return with_trailing_axes(mean(arithmetic, rows, row_rank), row_rank);
  };
  const auto weight_or = [&](std::string_view name, std::uint64_t absent) {
    return call.weights.contains(name) ? call.weight(name) : constant(x, absent);
  };
  const Tensor centred = arithmetic.subtract(x, row_mean(x));
  // The variance alone is taken after a second centring, which changes bits.
  const Tensor recentred = arithmetic.subtract(centred, row_mean(centred));
  const Tensor variance = row_mean(arithmetic.multiply(recentred, recentred));
  const Tensor scaled = arithmetic.divide(centred, deviation(call, variance));
  return arithmetic.add(arithmetic.multiply(scaled, weight_or("gamma", 1)), weight_or("beta", 0));
}

Shape batch_norm_shape(const Check& check) {
  const Index axis = checked_axis(check, "channel_axis");
  const Index channels = check.node.integer("channels");
  require_positive(check, "channels");
  if (check.shape()[axis] != channels) {
    fail(error(codes::shape_mismatch, check.name, " has ", counted(channels, "channel"),
               ", but axis ", axis, " of ", check.shape(), " has ", check.shape()[axis])
             .in_field("channels")
             .expecting(check.shape()[axis], channels));
  }
  return check.shape();
}

std::vector<WeightSpec> batch_norm_weights(const Check& check) {
  const Shape each{check.node.integer("channels")};
  return {{"gamma", each}, {"beta", each}, {"mean", each}, {"var", each}, {"eps", {}, false, true}};
}

Tensor batch_norm(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor& x = call.operand();
  const auto weight = [&](std::string_view name) {
    return with_trailing_axes(call.weight(name), x.rank() - 1 - call.node.integer("channel_axis"));
  };
  const Tensor centred = arithmetic.subtract(x, weight("mean"));
  const Tensor scaled = arithmetic.divide(centred, deviation(call, weight("var")));
  return arithmetic.add(arithmetic.multiply(scaled, weight("gamma")), weight("beta"));
}

void trace_masked_softmax(Tracer& trace) {
  trace.follow_in_all(trace.shape().other_axes({trace.rank() - 1}));
  trace.found.attributes.set("mask",
                             crop(trace.node.attributes.get<Tensor>("mask"), trace.found.result));
}

void trace_layer_norm(Tracer& trace) {
  trace.follow_in_all(indices_below(trace.node.integer("axis")));
}

void trace_batch_norm(Tracer& trace) {
  trace_elements(trace);
  trace.follow_in_weights(trace.node.integer("channel_axis"), "channels");
}

}  // namespace

Operators normalisations() {
  using enum AttributeType;
  return {
      summing("softmax", "smax", "exp(x - max) over its sum, along one axis", softmax,
              {.attributes = {{"axis", natural}},
               .shape_rule = softmax_shape,
               .autocasts_to_float32 = true,
               .footprint = trace_lines}),
      summing("hard_masked_softmax", "msmax",
              "A softmax over the allowed places of the last axis, and 0 elsewhere", masked_softmax,
              {.attributes = {{"mask", mask}},
               .shape_rule = masked_softmax_shape,
               .autocasts_to_float32 = true,
               .footprint = trace_masked_softmax}),
      summing("layernorm", "lnorm",
              "Brings each row to mean 0 and variance 1, then scales and shifts it", layer_norm,
              {.attributes = {{"axis", natural}},
               .shape_rule = layer_norm_shape,
               .weights = layer_norm_weights,
               .autocasts_to_float32 = true,
               .footprint = trace_layer_norm}),
      general("batch_norm_eval", "bnorm", "Normalises each channel by its stored mean and variance",
              batch_norm,
              {.attributes = {{"channel_axis", natural}, {"channels", natural}},
               .shape_rule = batch_norm_shape,
               .weights = batch_norm_weights,
               .computes_when_empty = true,
               .footprint = trace_batch_norm}),
  };
}

}  // namespace ulpscope::ops
