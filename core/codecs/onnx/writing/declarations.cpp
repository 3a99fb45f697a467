#include "codecs/onnx/writing/declarations.hpp"

#include "codecs/onnx/protobuf.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

std::string without_field(std::string_view message, std::uint64_t number) {
  std::string rest;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    if (field->number != number) {
      append_field(rest, *field);
    }
  }
  return rest;
}

std::string with_field(std::string_view message, std::uint64_t number, std::string_view bytes) {
  std::string changed = without_field(message, number);
  append_bytes(changed, number, bytes);
  return changed;
}

std::string redeclared(std::string_view value_info, const Named& value) {
  std::string renamed = with_field(value_info, 1, value.name);
  const std::string_view type = bytes_in(value_info, 2);
  if (!value.format || !find_field(type, 1)) {  // tensor_type
    return renamed;
  }
  std::string tensor_type = without_field(bytes_in(type, 1), 1);  // elem_type
  append_integer(tensor_type, 1, data_type_of(*value.format));
  return with_field(renamed, 2, with_field(type, 1, tensor_type));
}

}  // namespace

void finish_graph(NewGraph& graph, const FileGraph& source, const Interface& interface) {
  prune(graph, mapped(interface.outputs, &Named::name));
  Names made;
  for (const NewNode& node : graph.nodes) {
    made.insert_range(node.outputs);
  }
  made.insert_range(mapped(graph.initializers, &NewInitializer::name));

  auto input = interface.inputs.begin();
  auto output = interface.outputs.begin();
  for (MessageReader reader{source.other_fields}; const auto field = reader.next();) {
    if (field->number < 11 || field->number > 13) {  // input, output, value_info
      append_field(graph.other_fields, *field);
      continue;
    }
    const std::string name = text(bytes_in(field->bytes(), 1));
    std::optional<Named> value;
    if (field->number == 12) {
      value = *output++;
    } else if (field->number == 11 && !source.initializers.contains(name)) {
      value = *input++;
    } else if (interface.formats.contains(name) && made.contains(name)) {
      value = {name, interface.formats.at(name)};
    }
    if (value) {
      append_bytes(graph.other_fields, field->number, redeclared(field->bytes(), *value));
    }
  }
}

}  // namespace ulpscope::onnx
