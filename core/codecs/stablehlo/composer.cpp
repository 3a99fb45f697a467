#include "codecs/stablehlo/composer.hpp"

#include <algorithm>

#include "engine/node_rules.hpp"

namespace ulpscope::stablehlo {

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

NodeId Composer::word(const Word& word) const {
  return builder_.constant(Tensor::scalar(element(), word));
}

NodeId Composer::number(std::uint64_t numerator, std::uint64_t denominator) const {
  return word(constant_word(element(), numerator, denominator));
}

NodeId Composer::lowest() const {
  const Format& format = element().format();
  return word(format.has_infinity() ? format.beyond(true) : format.largest(true));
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
  return builder_.add(kind, in_one_shape(std::move(operands)));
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
  const auto largest = [&](bool negative) {
    return builder_.constant(Tensor::scalar(format, format.largest(negative)));
  };
  const NodeId zero = builder_.constant(Tensor::scalar(builder_.element_of(x), Word{}));
  const NodeId limit = select(compare(x, Comparison::less, zero), largest(true), largest(false));
  return select(apply("ulpscope.or", {is_finite(plain), is_nan(x)}), plain, limit);
}

NodeId Composer::with_trailing_axes(NodeId x, Index count) const {
  return reshape(x, shape(x) + Shape{Indices(static_cast<std::size_t>(count), 1)});
}

NodeId Composer::summing(std::string_view kind, NodeIds operands,
                         const Attributes& attributes) const {
  const std::optional<Format>& accumulator = node_.arithmetic.sums.accumulator;
  if (!accumulator) {
    return builder_.add(kind, std::move(operands), attributes);
  }
  for (NodeId& x : operands) {
    x = steps::convert(builder_, steps::convert(builder_, x, element()), *accumulator);
  }
  return steps::convert(builder_, builder_.add(kind, std::move(operands), attributes), element());
}

NodeId Composer::dot(NodeId lhs, NodeId rhs, const steps::AxisPairs& contracting,
                     const steps::AxisPairs& batching) const {
  return summing("ulpscope.dot", {lhs, rhs}, steps::dot_attributes(contracting, batching));
}

NodeId Composer::fold(NodeId x, NodeId initial, const Indices& axes,
                      std::string_view combiner) const {
  Shape kept = shape(x);
  for (const Index axis : axes) {
    kept = kept.with(axis, 1);
  }
  const NodeId folded = combiner == "add"
                            ? summing("ulpscope.reduce", {x, initial},
                                      {{"dimensions", axes}, {"combiner", text(combiner)}})
                            : steps::reduce(builder_, x, initial, axes, combiner);
  return reshape(folded, kept);
}

NodeId Composer::mean(NodeId x, const Indices& axes) const {
  const NodeId total = sum(x, axes);
  return divide(total, number(shape(x).at(axes).element_count()));
}

}  // namespace ulpscope::stablehlo
