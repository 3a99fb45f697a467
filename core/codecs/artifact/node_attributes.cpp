#include "codecs/artifact/node_attributes.hpp"

#include <utility>

#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/tensors.hpp"
#include "ops/table.hpp"

namespace ulpscope::artifact {
namespace {

AttributeValue read_attribute(const Field& field, AttributeType type, RegionReader read_region) {
  using enum AttributeType;
  switch (type) {
    case boolean:
      return field.boolean();
    case natural:
      return field.natural();
    case bound:
      return field.saturating_natural();
    case seed:
      return static_cast<Index>(field.wrapping_natural());
    case integer:
      return field.integer();
    case naturals:
      return field.list();
    case bounds:
      return field.list(&Field::saturating_natural);
    case integers:
      return field.list(&Field::integer);
    case choice:
    case text:
      return field.string();
    case mask:
      return read_mask(field);
    case tensor:
      return read_tensor(field);
    case region:
      return read_region(field);
    case signature:
      break;
  }
  std::unreachable();
}

std::string write_attribute(const AttributeValue& value, AttributeType type,
                            RegionWriter write_region) {
  using enum AttributeType;
  switch (type) {
    case boolean:
      return json_boolean(std::get<bool>(value));
    case natural:
    case bound:
    case integer:
      return to_text(std::get<Index>(value));
    case seed:
      return to_text(static_cast<std::uint64_t>(std::get<Index>(value)));
    case naturals:
    case bounds:
    case integers:
      return to_text(std::get<Indices>(value));
    case choice:
    case text:
      return json_string(std::get<std::string>(value));
    case mask:
      return write_mask(std::get<Tensor>(value));
    case tensor:
      return write_tensor(std::get<Tensor>(value));
    case region:
      return write_region(*std::get<Region>(value));
    case signature:
      break;
  }
  std::unreachable();
}

}  // namespace

void read_attributes(const Record& record, Node& node, RegionReader read_region) {
  for (const AttributeSpec& spec : find_operator(node.kind)->attributes) {
    if (node.attributes.has(spec.name)) {
      continue;
    }
    const auto field = spec.is_optional ? record.find_set(spec.name) : record.find(spec.name);
    if (spec.type == AttributeType::signature) {
      node.attributes.set(spec.name, read_signature(record, node.type.shape));
    } else if (field) {
      node.attributes.set(spec.name, read_attribute(*field, spec.type, read_region));
    }
  }
}

void write_attributes(ObjectWriter& writer, const Node& node, RegionWriter write_region) {
  for (const AttributeSpec& spec : find_operator(node.kind)->attributes) {
    const AttributeValue* const value = node.attributes.find(spec.name);
    if (value != nullptr && spec.type == AttributeType::signature) {
      write_signature(writer, std::get<Signature>(*value));
    } else if (value != nullptr) {
      writer.add(spec.name, write_attribute(*value, spec.type, write_region));
    }
  }
}

Signature read_signature(const Record& record, const Shape& result) {
  const std::vector<Field> shapes = record["input_shapes"].items();
  const std::vector<Field> elements = record["input_dtypes"].items();
  if (shapes.size() != elements.size()) {
    record["input_dtypes"].refuse(error(codes::invalid_attribute, "the call lists ",
                                        counted(std::ssize(shapes), "input shape"), " but ",
                                        counted(std::ssize(elements), "input type"))
                                      .expecting(shapes.size(), elements.size()));
  }
  Signature signature;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    signature.push_back({read_dtype(elements[i]), shapes[i].shape()});
  }
  signature.push_back({read_dtype(record["output_dtype"]), result});
  return signature;
}

void write_signature(ObjectWriter& writer, const Signature& signature) {
  const auto inputs = std::span{signature}.first(signature.size() - 1);
  writer.add("input_shapes", json_array(inputs, [](const auto& type) { return text(type.shape); }));
  writer.add("input_dtypes",
             json_array(inputs, [](const auto& type) { return write_dtype(type.element); }));
  writer.add("output_dtype", write_dtype(signature.back().element));
}

Region region_of(const Model& model, const Field& field) {
  if (!model.program) {
    // The fault keeps its place in the text, but belongs to the node that holds the region.
    Diagnostic fault = model.diagnostics[0];
    fault.message = text("in ", in_quotes(field.key()), ", ", fault.message);
    fault.field.clear();
    fault.node.reset();
    fail(std::move(fault));
  }
  return model.program->as_region();
}

}  // namespace ulpscope::artifact
