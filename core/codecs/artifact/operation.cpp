#include "codecs/artifact/operation.hpp"

#include <utility>

#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/early_spellings.hpp"
#include "codecs/artifact/lowering.hpp"
#include "codecs/artifact/tensors.hpp"
#include "engine/node_rules.hpp"
#include "ops/table.hpp"

namespace ulpscope::artifact {
namespace {

/// Whether a file may give this as a node's `kind`. The others hide behind "custom".
bool is_plain_kind(std::string_view kind) {
  return find_operator(kind) != nullptr && kind != "cast" && kind != "call" &&
         !kind.starts_with(extension_prefix);
}

[[noreturn]] void refuse_kind(const std::string& kind) {
  std::vector<std::string> known{"custom", "tuple_getitem"};
  for (const Operator& definition : operators()) {
    if (is_plain_kind(definition.kind)) {
      known.emplace_back(definition.kind);
    }
  }
  Diagnostic fault = unknown_operator(kind, known);
  if (kind == "cast" || kind == "call") {
    fault.fix = R"(write "kind": "custom", "primitive": )" + in_quotes(kind);
  } else if (const auto successor = successor_of_early_kind(kind)) {
    fault.message = text(in_quotes(kind), " is a spelling of version 1 only");
    fault.fix = text("write it as ", in_quotes(*successor));
  }
  fail(std::move(fault));
}

[[noreturn]] void refuse_extension(const Field& field, const std::string& name) {
  std::vector<std::string> known;
  for (const Operator& definition : operators()) {
    if (definition.kind.starts_with(extension_prefix)) {
      known.emplace_back(definition.kind);
    }
  }
  field.refuse(unknown_operator(name, known).in_field("name"));
}

AttributeValue read_attribute(const Field& field, AttributeType type) {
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

/// Skips those that are set already. Any that is absent is left for the checker to miss.
void read_attributes(const Record& record, Node& node) {
  for (const AttributeSpec& spec : find_operator(node.kind)->attributes) {
    const auto field = spec.is_optional ? record.find_set(spec.name) : record.find(spec.name);
    if (field && !node.attributes.has(spec.name)) {
      node.attributes.set(spec.name, read_attribute(*field, spec.type));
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

std::string read_call_name(const Field& field) {
  read_name_parts(field);
  if (field.is(Json::Kind::string)) {
    return field.string();
  }
  std::string dotted;
  for (const Field& part : field.items()) {
    dotted += part.is(Json::Kind::string) ? part.string() : text(part.natural());
    dotted += '.';
  }
  dotted.pop_back();
  return dotted;
}

void read_custom(const Record& record, Node& node) {
  const Field primitive = record["primitive"];
  node.kind = primitive.string();
  if (node.kind == "call") {
    const std::string name = read_call_name(record["name"]);
    node.attributes.set("name", name);
    node.attributes.set("signature", read_signature(record, node.type.shape));
    if (name.starts_with(extension_prefix) && find_operator(name) == nullptr) {
      refuse_extension(record["name"], name);
    }
  } else if (node.kind != "cast") {
    primitive.refuse(R"("cast" or "call")", codes::unknown_operator);
  }
}

}  // namespace

std::string operation_name(const Record& record) {
  std::string kind = record["kind"].string();
  const auto primitive = record.find("primitive");
  if (const auto name = record.find("name"); says(record, "primitive", "call") && name &&
                                             name->is(Json::Kind::string) &&
                                             name->string().starts_with(extension_prefix)) {
    return name->string();
  }
  return kind == "custom" && primitive && primitive->is(Json::Kind::string) ? primitive->string()
                                                                            : kind;
}

void read_operation(const Record& record, int version, const std::optional<Shape>& operand,
                    Node& node) {
  node.kind = record["kind"].string();
  if (node.kind == "custom") {
    read_custom(record, node);
  } else {
    if (version == 1) {
      translate_early_spelling(record, operand, node);
    }
    if (!is_plain_kind(node.kind)) {
      refuse_kind(node.kind);
    }
  }
  read_attributes(record, node);
}

void resolve_extension(const Record& record, const Check& call, Node& node) {
  const Operator& definition = *find_operator("call");
  infer_shape(definition, call);
  check_types(definition, call);
  node.kind = node.choice("name");
  node.attributes = {};
  read_attributes(record, node);
}

}  // namespace ulpscope::artifact
