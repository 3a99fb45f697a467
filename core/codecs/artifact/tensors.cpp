#include "codecs/artifact/tensors.hpp"

#include <ranges>

#include "codecs/artifact/dtype.hpp"
#include "codecs/json/writer.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/limits.hpp"

namespace ulpscope::artifact {
namespace {

/// Counting comes first, so that no shape makes room for more than the text holds.
void require_size(const Field& field, Index wanted, const Shape& shape) {
  if (const Index found = field.array().size(); found != wanted) {
    field.refuse(error(codes::invalid_weight, in_quotes(field.key()), " has ",
                       counted(found, "entry", "entries"), " where the shape ", shape, " needs ",
                       wanted)
                     .expecting(counted(wanted, "entry", "entries"), found));
  }
}

template <class Read>
Tensor read_flat(const Field& field, const TensorType& type, Read read) {
  require_size(field, type.shape.element_count(), type.shape);
  TensorBuffer buffer{type.element, type.shape};
  std::size_t index = 0;
  for (const Json item : field.json()) {
    buffer.set(index++, read(field.part(item)));
  }
  return std::move(buffer).finish();
}

/// Calls `visit` on each item at the depth of the shape's rank, in row-major order.
template <class Visit>
void visit_nested(const Field& field, const Shape& shape, Index axis, const Visit& visit) {
  if (axis == shape.rank()) {
    visit(field);
    return;
  }
  require_size(field, shape[axis], shape);
  for (const Json item : field.json()) {
    visit_nested(field.part(item), shape, axis + 1, visit);
  }
}

bool is_flat_array(const Field& field, const Shape& shape) {
  if (!field.is(Json::Kind::array)) {
    return false;
  }
  const auto first = field.json().begin();
  return first == Json::end() ? shape.element_count() == 0 : (*first).kind() != Json::Kind::array;
}

template <class Write>
std::string write_elements(const Tensor& tensor, Write write) {
  // A splat of any size takes no room until it is written out, at two bytes an element or more.
  storable_count(tensor.shape(), 2);
  ElementReader elements{tensor};
  return json_array(std::views::iota(Index{0}, tensor.element_count()),
                    [&](Index /*index*/) { return write(elements.next_word()); });
}

}  // namespace

Tensor read_words(const Field& field, const TensorType& type) {
  const int width = type.element.width();
  return read_flat(field, type, [width](const Field& item) { return item.word(width); });
}

Tensor read_decimals(const Field& field, const TensorType& type, bool may_be_flat) {
  // Each is rounded as it is read, so that no float64 copy of a large weight is ever held.
  const auto read = [&](const Field& item) {
    return cast_exactly(formats::float64, type.element, item.float64(), Rounding::nearest_even)
        .word;
  };
  if (may_be_flat && is_flat_array(field, type.shape)) {
    return read_flat(field, type, read);
  }
  visit_nested(field, type.shape, 0, [](const Field& /*item*/) {});
  TensorBuffer buffer{type.element, type.shape};
  std::size_t index = 0;
  visit_nested(field, type.shape, 0, [&](const Field& item) { buffer.set(index++, read(item)); });
  return std::move(buffer).finish();
}

Tensor read_mask(const Field& field) {
  const Record record = field.record();
  return read_flat(record["allowed"], {ElementType::boolean(), record["shape"].shape()},
                   [](const Field& item) { return Word{item.boolean() ? 1U : 0U}; });
}

Tensor read_tensor(const Field& field) {
  const Record record = field.record();
  const TensorType type{read_dtype(record["dtype"]), record["shape"].shape()};
  if (type.element.is_described()) {
    record["dtype"].refuse("a type with a bit layout", codes::unsupported_type);
  }
  return read_words(record["bits"], type);
}

std::string write_words(const Tensor& tensor) {
  return write_elements(tensor, [](const Word& word) { return word.decimal(); });
}

std::string write_mask(const Tensor& mask) {
  const auto write = [](const Word& word) { return json_boolean(!word.is_zero()); };
  return ObjectWriter{}
      .add("shape", text(mask.shape()))
      .add("allowed", write_elements(mask, write))
      .finish();
}

std::string write_tensor(const Tensor& tensor) {
  return ObjectWriter{}
      .add("dtype", write_dtype(tensor.element_type()))
      .add("shape", text(tensor.shape()))
      .add("bits", write_words(tensor))
      .finish();
}

}  // namespace ulpscope::artifact
