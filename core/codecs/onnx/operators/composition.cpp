#include "codecs/onnx/operators/composition.hpp"

#include <bit>

#include "codecs/onnx/operators/families.hpp"
#include "codecs/tensors/binary.hpp"

namespace ulpscope::onnx {

FileAttribute integer_attribute(Index value) {
  return {.type = FileAttribute::integer, .whole_numbers = {value}};
}

FileAttribute list_attribute(Indices values) {
  return {.type = FileAttribute::integers, .whole_numbers = std::move(values)};
}

FileAttribute real_attribute(double value) {
  FileAttribute attribute{.type = FileAttribute::real};
  append_little_endian(attribute.float_words,
                       std::bit_cast<std::uint32_t>(static_cast<float>(value)), sizeof(float));
  return attribute;
}

Value standard(const Site& site, std::string_view op_type, std::vector<std::optional<Value>> inputs,
               FileAttributes attributes) {
  // Messages keep the name of the file's own operator.
  const FileNode node{
      .op_type = site.name(), .outputs = {"y"}, .attributes = std::move(attributes)};
  const Site step{site.builder(), node, newest_opset, std::move(inputs)};
  return find_rule(op_type)->lower(step).values[0];
}

Value widened(const Value& x) {
  const ElementType type = x.element();
  return type.is_float() && formats::float32.holds(type.format()) ? convert(x, formats::float32)
                                                                  : x;
}

Value look_up(const Value& table, Index axis, const Value& indices) {
  const Value clamped = take(table, axis, indices);
  Attributes attributes = table.builder().program().nodes[clamped.id()].attributes;
  attributes.set("checks_bounds", true);
  return make("ulpscope.gather", {table, indices}, std::move(attributes));
}

Value checked_indices(const Value& indices, Index count) {
  return look_up(iota(indices.builder(), {count}, 0), 0, indices);
}

Value input_of_shape(const Site& site, std::size_t place, const Shape& shape) {
  const Value x = site.input(place);
  if (x.shape() != shape) {
    site.refuse(codes::shape_mismatch, "needs the shape ", shape, " in its input number ",
                place + 1, ", but got ", x.shape());
  }
  return x;
}

Index positive_attribute(const Site& site, std::string_view name, std::optional<Index> usual) {
  const Index value = site.integer(name, usual);
  site.require_list(name, {value}, 1, 1);
  return value;
}

std::string text_attribute(const Site& site, std::string_view name) {
  return site.has(name) ? site.node().attributes.find(name)->second.characters : "";
}

Schema convolution_schema(std::size_t most_inputs, std::vector<KnownAttribute> more) {
  more.insert(more.end(),
              {{"auto_pad"}, {"dilations"}, {"group"}, {"kernel_shape"}, {"pads"}, {"strides"}});
  return {most_inputs, std::move(more)};
}

Value padded_to(const Value& x, Index extent) {
  const Index lacking = extent - x.shape().back();
  if (lacking == 0) {
    return x;
  }
  const Indices none(x.shape().extents().size());
  return pad(x, none, Shape{none}.with(x.rank() - 1, lacking).extents(), x.number(0));
}

}  // namespace ulpscope::onnx
