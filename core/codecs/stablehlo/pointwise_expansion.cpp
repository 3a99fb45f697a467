// The artifact's elementwise operators, step for step as their kernels compute them.

#include <map>

#include "codecs/stablehlo/composer.hpp"
#include "codecs/stablehlo/settings.hpp"
#include "ops/formulas.hpp"
#include "ops/quantise.hpp"
#include "ops/table.hpp"

namespace ulpscope::stablehlo {
namespace {

using enum Comparison;

/// Where a quotient toward zero lies above the true one.
NodeId was_rounded_up(const Composer& c, NodeId remainder) {
  const NodeId zero = c.number(0);
  const NodeId signs_differ = c.apply(
      "ulpscope.xor", {c.compare(c.operand(1), less, zero), c.compare(remainder, less, zero)});
  return c.apply("ulpscope.and", {c.compare(remainder, not_equal, zero), signs_differ});
}

NodeId rounded_division(const Composer& c) {
  const NodeId x = c.operand(0);
  const NodeId y = c.operand(1);
  const NodeId ratio = c.divide(x, y);
  const bool is_float = c.element().is_float();
  if (c.node().choice("rounding_mode") == "trunc") {
    return is_float
               ? c.select(c.compare(ratio, less, c.number(0)), c.apply("ulpscope.ceil", {ratio}),
                          c.apply("ulpscope.floor", {ratio}))
               : ratio;
  }
  const NodeId zero = c.number(0);
  const NodeId one = c.number(1);
  const NodeId remainder = c.apply("ulpscope.remainder", {x, y});
  const NodeId whole = is_float ? c.divide(c.subtract(x, remainder), y) : ratio;
  const NodeId quotient = c.select(was_rounded_up(c, remainder), c.subtract(whole, one), whole);
  if (!is_float) {
    return quotient;
  }
  const NodeId floor = c.apply("ulpscope.floor", {quotient});
  const NodeId is_nearer_above = c.compare(c.subtract(quotient, floor), greater, c.number(1, 2));
  const NodeId nearest = c.select(is_nearer_above, c.add(floor, one), floor);
  const NodeId signed_zero = c.multiply(ratio, zero);
  return c.select(c.compare(y, equal, zero), ratio,
                  c.select(c.compare(quotient, equal, zero), signed_zero, nearest));
}

NodeId division(const Composer& c) {
  return c.node().attributes.has("rounding_mode") ? rounded_division(c)
                                                  : c.divide(c.operand(0), c.operand(1));
}

NodeId clamp_min(const Composer& c) {
  const NodeId bound = c.operand(1);
  const NodeId wins =
      c.apply("ulpscope.or", {c.is_nan(bound), c.compare(bound, greater, c.operand(0))});
  return c.select(wins, bound, c.operand(0));
}

/// exp(-|x|), which cannot overflow.
NodeId small_power(const Composer& c) {
  return c.apply("exp", {c.apply("neg", {c.apply("abs", {c.operand()})})});
}

NodeId sigmoid(const Composer& c) {
  const NodeId power = small_power(c);
  const NodeId one = c.number(1);
  const NodeId numerator = c.select(c.compare(c.operand(), greater, c.number(0)), one, power);
  return c.divide(numerator, c.add(one, power));
}

NodeId softplus(const Composer& c) {
  const NodeId rest = c.apply("ulpscope.log", {c.add(small_power(c), c.number(1))});
  return c.select(c.compare(c.operand(), greater, c.number(0)), c.add(c.operand(), rest), rest);
}

NodeId gelu(const Composer& c) {
  const NodeId x = c.operand();
  const NodeId half = c.number(1, 2);
  NodeId gate = 0;
  if (c.node().choice("approximate") == "tanh") {
    const NodeId cube = c.multiply(c.multiply(x, x), x);
    const NodeId inner = c.add(c.multiply(cube, c.number(44715, 1000000)), x);
    const NodeId scale = c.number(7186705221432913, std::uint64_t{1} << 53);
    gate = c.apply("tanh", {c.multiply(scale, inner)});
  } else {
    gate = c.apply("erf", {c.multiply(x, c.apply("ulpscope.sqrt", {half}))});
  }
  return c.multiply(c.multiply(x, half), c.add(gate, c.number(1)));
}

/// The draws depend on nothing that a run could change, so they are written out.
NodeId draws(const Composer& c) {
  Arithmetic arithmetic;
  return c.builder().constant(
      find_operator("rand_uniform")->kernel({c.node(), {}, {}, arithmetic}));
}

NodeId bernoulli_mask(const Composer& c) {
  const NodeId one = c.number(1);
  const NodeId is_kept = c.apply("ulpscope.or", {c.compare(c.operand(), greater_equal, one),
                                                 c.compare(c.operand(), greater, draws(c))});
  return c.select(is_kept, one, c.number(0));
}

NodeId conversion(const Composer& c) {
  const Node& node = c.node();
  const bool is_exact = c.builder().element_of(c.operand()) == c.element();
  if (node.kind == "cast" && node.choice("rounding") != "nearestEven" && c.element().is_float() &&
      !is_exact) {
    fail(error(codes::unsupported, "StableHLO has no conversion that rounds ",
               node.choice("rounding")));
  }
  if (c.element().is_float() &&
      (ops::is_set(node, "saturate") || node.arithmetic.rounding.saturates)) {
    return c.saturating_convert(c.operand(), c.element().format());
  }
  return c.builder().add("ulpscope.convert", node.parents, {}, c.element());
}

bool is_unsigned(const ElementType& type) {
  return !type.is_float() && !type.integer_format().is_signed;
}

NodeId absolute(const Composer& c) {
  return is_unsigned(c.element()) ? c.operand() : c.apply("abs", {c.operand()});
}

NodeId sign(const Composer& c) {
  return is_unsigned(c.element()) ? c.apply("min_elem", {c.operand(), c.number(1)})
                                  : c.apply("ulpscope.sign", {c.operand()});
}

}  // namespace

Expansion pointwise_expansion(std::string_view kind) {
  using C = const Composer&;
  static const std::map<std::string_view, Expansion> table{
      {"div", division},
      {"clamp_min", clamp_min},
      {"abs", absolute},
      {"ulpscope.sign", sign},
      {"inv", [](C c) { return c.divide(c.number(1), c.operand()); }},
      {"sqrt", [](C c) { return c.clamped_root(c.operand()); }},
      {"rsqrt", [](C c) { return c.divide(c.number(1), c.apply("ulpscope.sqrt", {c.operand()})); }},
      {"log", [](C c) { return c.apply("ulpscope.log", {c.operand()}); }},
      {"relu", [](C c) { return c.apply("max_elem", {c.operand(), c.number(0)}); }},
      {"sigmoid", sigmoid},
      {"softplus", softplus},
      {"safe_log", [](C c) { return c.apply("ulpscope.log", {c.add(softplus(c), c.operand(1))}); }},
      {"gelu", gelu},
      {"rand_uniform", draws},
      {"bernoulli_mask", bernoulli_mask},
      {ops::quantise_kind, quantisation},
      {"cast", conversion},
      {"ulpscope.convert", conversion},
  };
  const auto found = table.find(kind);
  return found != table.end() ? found->second : nullptr;
}

}  // namespace ulpscope::stablehlo
