#include "codecs/stablehlo/composer.hpp"

#include <algorithm>

#include "codecs/stablehlo/settings.hpp"
#include "codecs/stablehlo/sums.hpp"
#include "engine/node_rules.hpp"
#include "ops/quantise.hpp"
#include "support/lists.hpp"

namespace ulpscope::stablehlo {

bool can_overflow(std::string_view kind) {
  return is_one_of(kind, {"add", "sub", "mul_elem", "ulpscope.divide", "pow", "exp",
                          "ulpscope.expm1", "ulpscope.tan", "ulpscope.sinh", "ulpscope.cosh"});
}

bool Composer::reads_quantised_operands() const {
  return std::ranges::all_of(source_.nodes[id_].parents, [this](NodeId parent) {
    return source_.nodes[parent].kind == ops::quantise_kind;
  });
}

const Tensor* Composer::find_weight(std::string_view name) const {
  const Weights& weights = source_.weights_of(id_);
  const auto found = weights.find(name);
  return found != weights.end() ? &found->second.value : nullptr;
}

NodeId Composer::weight(std::string_view name) const {
  const std::vector<WeightSpec> specs = weight_specs(source_, id_);
  const WeightSpec& spec = *std::ranges::find(specs, name, &WeightSpec::name);
  const Tensor* const value = find_weight(name);
  if (value == nullptr) {
    return builder_.add_typed("const", {}, {}, {element(), spec.shape});
  }
  const bool has_type = value->element_type() == element();
  return builder_.constant(has_type ? *value : Arithmetic{}.cast(*value, element()));
}

NodeId Composer::scalar(const ElementType& type, const Word& word) const {
  return builder_.constant(Tensor::scalar(type, word));
}

NodeId Composer::number(std::uint64_t numerator, std::uint64_t denominator) const {
  return scalar(element(), constant_word(element(), numerator, denominator));
}

NodeId Composer::lowest() const {
  const Format& format = element().format();
  return scalar(format, format.has_infinity() ? format.beyond(true) : format.largest(true));
}

NodeId Composer::stretch(NodeId x, const Shape& to) const {
  const Shape axes{indices_below(to.rank())};
  return steps::broadcast(builder_, x, to, axes.from(to.rank() - shape(x).rank()).extents());
}

NodeIds Composer::in_one_shape(NodeIds operands) const {
  Shape common;
  for (const NodeId x : operands) {
    common = *broadcast_shapes(common, shape(x));
  }
  for (NodeId& x : operands) {
    x = stretch(x, common);
  }
  return operands;
}

NodeId Composer::apply(std::string_view kind, NodeIds operands) const {
  operands = in_one_shape(std::move(operands));
  const NodeId result = builder_.add(kind, operands);
  const bool needs_limit =
      saturates() && can_overflow(kind) && builder_.element_of(result).is_float();
  return needs_limit ? saturated(kind, operands, result) : result;
}

/// An infinity that comes of an infinite operand, or of a pole, is exact and stays.
NodeId Composer::saturated(std::string_view kind, const NodeIds& operands, NodeId result) const {
  NodeId is_ordinary = is_finite(operands[0]);
  if (operands.size() == 2) {
    is_ordinary = apply("ulpscope.and", {is_ordinary, is_finite(operands[1])});
  }
  if (kind == "ulpscope.divide" || kind == "pow") {
    const NodeId zero = scalar(builder_.element_of(result), Word{});
    const NodeId is_off_pole =
        compare(operands[kind == "pow" ? 0 : 1], Comparison::not_equal, zero);
    is_ordinary = apply("ulpscope.and", {is_ordinary, is_off_pole});
  }
  return select(is_ordinary, within_range(result), result);
}

NodeId Composer::within_range(NodeId x) const {
  const Format format = builder_.element_of(x).format();
  if (!format.has_infinity() && format.has_nan()) {
    // Its overflows are NaNs, which no longer tell their sign.
    refuse_setting(text("arithmetic that saturates in ", format));
  }
  const NodeId low = scalar(format, format.largest(true));
  const NodeId high = scalar(format, format.largest());
  return builder_.add("ulpscope.clamp", {low, x, high});
}

NodeId Composer::rounded(NodeId x, const Format& format) const {
  return saturates() && !format.holds(builder_.element_of(x).format())
             ? saturating_convert(x, format)
             : steps::convert(builder_, x, format);
}

NodeId Composer::compare(NodeId x, Comparison comparison, NodeId y) const {
  const NodeIds operands = in_one_shape({x, y});
  return steps::compare(builder_, operands[0], comparison, operands[1]);
}

NodeId Composer::is_finite(NodeId x) const {
  return builder_.add("ulpscope.is_finite", {x}, {}, ElementType::boolean());
}

NodeId Composer::select(NodeId mask, NodeId if_true, NodeId if_false) const {
  const NodeIds operands = in_one_shape({mask, if_true, if_false});
  return steps::select(builder_, operands[0], operands[1], operands[2]);
}

NodeId Composer::clamped_root(NodeId x) const {
  return apply("ulpscope.sqrt", {apply("max_elem", {x, number(0)})});
}

NodeId Composer::saturating_convert(NodeId x, const Format& format) const {
  const NodeId plain = steps::convert(builder_, x, format);
  const auto largest = [&](bool negative) { return scalar(format, format.largest(negative)); };
  const NodeId zero = scalar(builder_.element_of(x), Word{});
  const NodeId limit = select(compare(x, Comparison::less, zero), largest(true), largest(false));
  return select(apply("ulpscope.or", {is_finite(plain), is_nan(x)}), plain, limit);
}

NodeId Composer::with_trailing_axes(NodeId x, Index count) const {
  return reshape(x, shape(x) + Shape{Indices(static_cast<std::size_t>(count), 1)});
}

NodeId Composer::dot(NodeId lhs, NodeId rhs, const steps::AxisPairs& contracting,
                     const steps::AxisPairs& batching) const {
  return add_sum(*this, "ulpscope.dot", {lhs, rhs}, steps::dot_attributes(contracting, batching));
}

NodeId Composer::fold(NodeId x, NodeId initial, const Indices& axes,
                      std::string_view combiner) const {
  Shape kept = shape(x);
  for (const Index axis : axes) {
    kept = kept.with(axis, 1);
  }
  const NodeId folded = combiner == "add"
                            ? add_sum(*this, "ulpscope.reduce", {x, initial},
                                      {{"dimensions", axes}, {"combiner", text(combiner)}})
                            : steps::reduce(builder_, x, initial, axes, combiner);
  return reshape(folded, kept);
}

NodeId Composer::mean(NodeId x, const Indices& axes) const {
  const NodeId total = sum(x, axes);
  return divide(total, number(shape(x).at(axes).element_count()));
}

}  // namespace ulpscope::stablehlo
