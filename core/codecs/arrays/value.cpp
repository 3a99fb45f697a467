#include "codecs/arrays/value.hpp"

#include <bit>
#include <ranges>

#include "engine/decisions.hpp"
#include "engine/steps.hpp"
#include "support/lists.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope::arrays {
namespace {

std::string_view operation_of(const Value& x) {
  return (*x.builder().program().origins)[x.builder().origin()].kind;
}

Tensor known_list(const Value& x) {
  if (x.shape().element_count() > max_list_length) {
    fail(error(codes::limit_exceeded, operation_of(x), " is given a list of the shape ", x.shape(),
               ", and the limit is 2^16 entries"));
  }
  x.builder().spend_entries(x.shape().element_count());
  return x.known();
}

}  // namespace

Value::Value(Builder& builder, NodeId id) : builder_{&builder}, id_{id} {
  if (builder.is_faulty(id)) {
    fail(error(codes::invalid_attribute, operation_of(*this), " cannot be lowered"));
  }
}

Tensor Value::known() const {
  auto value = decide(*builder_, id_, Decision::shape);
  if (!value) {
    fail(error(codes::awaits_inputs, "the shape of this ", operation_of(*this),
               " depends on the values of an input, so it is checked once they are known")
             .with_fix("give the inputs"));
  }
  return std::move(*value);
}

Indices Value::known_integers() const {
  if (element().is_float()) {
    fail(error(codes::type_mismatch, operation_of(*this), " needs integers, but got ", element()));
  }
  const Tensor list = Arithmetic{}.cast(known_list(*this), int64);
  Indices values(static_cast<std::size_t>(list.element_count()));
  ElementReader elements{list};
  for (Index& value : values) {
    value = static_cast<Index>(elements.next_word().low());
  }
  return values;
}

std::vector<double> Value::known_numbers() const { return numbers_of(known_list(*this)); }

std::vector<double> numbers_of(const Tensor& tensor) {
  const Tensor list = Arithmetic{}.cast(tensor, formats::float64);
  std::vector<double> values(static_cast<std::size_t>(list.element_count()));
  ElementReader elements{list};
  for (double& value : values) {
    value = std::bit_cast<double>(elements.next_word().low());
  }
  return values;
}

Value Value::number(double value) const { return numbers(*builder_, element(), {value}, {}); }

Value Value::lowest() const {
  const ElementType type = element();
  const auto word = [&] {
    if (type.is_float()) {
      return type.format().beyond(true);
    }
    return Word{}.with_bit(type.width() - 1, type.integer_format().is_signed);
  };
  return constant_of(*builder_, Tensor::scalar(type, word()));
}

Value Value::highest() const {
  const ElementType type = element();
  const auto word = [&] {
    if (type.is_float()) {
      return type.format().beyond(false);
    }
    return Word::ones(type.width() - (type.integer_format().is_signed ? 1 : 0));
  };
  return constant_of(*builder_, Tensor::scalar(type, word()));
}

Value constant_of(Builder& builder, Tensor value) {
  return {builder, builder.constant(std::move(value))};
}

Value integers(Builder& builder, const Indices& values, const Shape& shape) {
  TensorBuffer buffer{int64, shape};
  for (std::size_t i = 0; i < values.size(); ++i) {
    buffer.set(i, Word{static_cast<std::uint64_t>(values[i])});
  }
  return constant_of(builder, std::move(buffer).finish());
}

Value numbers(Builder& builder, const ElementType& type, const std::vector<double>& values,
              const Shape& shape) {
  TensorBuffer buffer{formats::float64, shape};
  for (std::size_t i = 0; i < values.size(); ++i) {
    buffer.set(i, Word{std::bit_cast<std::uint64_t>(values[i])});
  }
  const Tensor wide = std::move(buffer).finish();
  Arithmetic arithmetic;
  const Tensor narrow = arithmetic.cast(wide, type);
  return type.is_float() && arithmetic.flags() != Flags::none
             ? convert(constant_of(builder, wide), type)
             : constant_of(builder, narrow);
}

Value iota(Builder& builder, const Shape& shape, Index axis) {
  return {builder, steps::iota(builder, {int64, shape}, axis)};
}

Value make(std::string_view kind, const Values& operands, Attributes attributes,
           std::optional<ElementType> element) {
  Builder& builder = operands[0].builder();
  NodeIds parents = mapped(operands, &Value::id);
  return {builder,
          builder.add(kind, std::move(parents), std::move(attributes), std::move(element))};
}

Value elementwise(std::string_view kind, const Values& operands, Attributes attributes,
                  std::optional<ElementType> element) {
  Shape common;
  for (const Value& operand : operands) {
    const auto wider = broadcast_shapes(common, operand.shape());
    if (!wider) {
      fail(error(codes::shape_mismatch, operation_of(operand), " cannot broadcast ", common,
                 " against ", operand.shape())
               .expecting(common, operand.shape()));
    }
    common = *wider;
  }
  const Values stretched =
      mapped(operands, [&](const Value& operand) { return broadcast(operand, common); });
  return make(kind, stretched, std::move(attributes), std::move(element));
}

Value clamp(const Value& x, double low, double high) {
  return make("ulpscope.clamp", {x.number(low), x, x.number(high)});
}

Value compare(const Value& x, std::string_view direction, const Value& y) {
  return elementwise("ulpscope.compare", {x, y}, {{"comparison_direction", text(direction)}},
                     ElementType::boolean());
}

Value select(const Value& mask, const Value& if_true, const Value& if_false) {
  return elementwise("ulpscope.select", {mask, if_true, if_false}, {}, if_true.element());
}

Value convert(const Value& x, const ElementType& type) {
  return x.element() == type ? x : make("ulpscope.convert", {x}, {}, type);
}

Value convert_saturating(const Value& x, const ElementType& type) {
  return make("ulpscope.convert", {x}, {{"saturate", true}}, type);
}

Value reshape(const Value& x, const Shape& shape) {
  return {x.builder(), steps::reshape(x.builder(), x.id(), shape)};
}

Value broadcast(const Value& x, const Shape& shape) {
  return {x.builder(), steps::broadcast(x.builder(), x.id(), shape)};
}

Value permute(const Value& x, const Indices& order) {
  return make("permute", {x}, {{"perm", order}});
}

Value slice(const Value& x, Index axis, Index start, Index length) {
  if (start == 0 && length == x.shape()[axis]) {
    return x;
  }
  return make("slice", {x}, {{"axis", axis}, {"start", start}, {"length", length}});
}

Value reverse(const Value& x, Index axis) {
  return make("ulpscope.reverse", {x}, {{"dimensions", Indices{axis}}});
}

Value concatenate(const Values& pieces, Index axis) {
  return pieces.size() == 1 ? pieces[0] : make("concat", pieces, {{"axis", axis}});
}

Value pad(const Value& x, const Indices& low, const Indices& high, const Value& fill) {
  return make("ulpscope.pad", {x, fill},
              {{"edge_padding_low", low},
               {"edge_padding_high", high},
               {"interior_padding", Indices(low.size())}});
}

Value take(const Value& x, Index axis, const Value& indices) {
  Indices carried = axes_from(0, axis);
  carried.append_range(axes_from(axis + indices.rank(), x.rank() - 1 + indices.rank()));
  const Shape sizes = x.shape().with(axis, std::min<Index>(x.shape()[axis], 1));
  return make("ulpscope.gather", {x, indices},
              {{"offset_dims", carried},
               {"collapsed_slice_dims", Indices{axis}},
               {"operand_batching_dims", Indices{}},
               {"start_indices_batching_dims", Indices{}},
               {"start_index_map", Indices{axis}},
               {"index_vector_dim", indices.rank()},
               {"slice_sizes", sizes.extents()}});
}

Value along(const Value& vector, Index axis, Index rank) {
  const Shape ones{Indices(static_cast<std::size_t>(rank), 1)};
  return reshape(vector, ones.with(axis, vector.shape().element_count()));
}

Value reduce(const Value& x, const Indices& axes, std::string_view combiner, const Value& initial) {
  const Value reduced =
      make("ulpscope.reduce", {x, initial}, {{"dimensions", axes}, {"combiner", text(combiner)}});
  Shape kept = x.shape();
  for (const Index axis : axes) {
    kept = kept.with(axis, 1);
  }
  return reshape(reduced, kept);
}

Value sum(const Value& x, const Indices& axes) { return reduce(x, axes, "add", x.number(0)); }

Value mean(const Value& x, const Indices& axes) {
  const Value total = sum(x, axes);
  return total / x.number(static_cast<double>(x.shape().at(axes).element_count()));
}

Value greatest(const Value& x, const Indices& axes) {
  return reduce(x, axes, x.element().is_bool() ? "or" : "maximum", x.lowest());
}

Value least(const Value& x, const Indices& axes) {
  return reduce(x, axes, x.element().is_bool() ? "and" : "minimum", x.highest());
}

Indices axes_from(Index first, Index end) {
  return {std::from_range, std::views::iota(first, std::max(first, end))};
}

}  // namespace ulpscope::arrays
