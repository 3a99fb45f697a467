#include "codecs/artifact/operation.hpp"

#include <utility>

#include "codecs/artifact/arithmetic.hpp"
#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/early_spellings.hpp"
#include "codecs/artifact/lowering.hpp"
#include "codecs/artifact/node_attributes.hpp"
#include "engine/node_rules.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"

namespace ulpscope::artifact {
namespace {

bool is_extension_kind(std::string_view kind) { return kind.starts_with(extension_prefix); }

/// Whether a file may give this as a node's `kind`. The others hide behind "custom".
bool is_plain_kind(std::string_view kind) {
  return find_operator(kind) != nullptr && kind != "cast" && kind != "call" &&
         !is_extension_kind(kind);
}

/// `known`, and then the kinds of the table that are `wanted`.
std::vector<std::string> with_kinds(std::vector<std::string> known,
                                    bool (*wanted)(std::string_view)) {
  for (const Operator& definition : operators()) {
    if (wanted(definition.kind)) {
      known.emplace_back(definition.kind);
    }
  }
  return known;
}

[[noreturn]] void refuse_kind(const std::string& kind) {
  Diagnostic fault = unknown_operator(kind, with_kinds({"custom", "tuple_getitem"}, is_plain_kind));
  if (kind == "cast" || kind == "call") {
    fault.fix = R"(write "kind": "custom", "primitive": )" + in_quotes(kind);
  } else if (const auto successor = successor_of_early_kind(kind)) {
    fault.message = text(in_quotes(kind), " is a name of version 1 only");
    fault.fix = text("write it as ", in_quotes(*successor));
  }
  fail(std::move(fault));
}

std::string read_call_name(const Field& field) {
  read_name_parts(field);
  if (field.is(Json::Kind::string)) {
    return field.string();
  }
  const auto spelling = [](const Field& part) {
    return part.is(Json::Kind::string) ? part.string() : text(part.natural());
  };
  return joined(mapped(field.items(), spelling), ".");
}

void read_custom(const Record& record, Node& node) {
  const Field primitive = record["primitive"];
  node.kind = primitive.string();
  if (node.kind == "call") {
    const std::string name = read_call_name(record["name"]);
    node.attributes.set("name", name);
    node.attributes.set("signature", read_signature(record, node.type.shape));
    if (is_extension_kind(name) && name != planned_call && find_operator(name) == nullptr) {
      record["name"].refuse(unknown_operator(name, with_kinds({}, is_extension_kind)));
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
    const auto wrapped = record.find("operator");
    return name->string() == planned_call && wrapped ? wrapped->string() : name->string();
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
  read_attributes(record, node, read_region);
}

void resolve_extension(const Record& record, const Check& call, Node& node) {
  const Operator& definition = *find_operator("call");
  infer_shape(definition, call);
  check_types(definition, call);
  node.kind = node.choice("name");
  if (node.kind == planned_call) {
    node.kind = record["operator"].string();
    node.arithmetic = read_arithmetic(record["arithmetic"].record());
    if (find_operator(node.kind) == nullptr || node.kind == "call" || node.kind == "input") {
      record["operator"].refuse("the kind of an operator that computes", codes::unknown_operator);
    }
  }
  node.attributes = {};
  read_attributes(record, node, read_region);
}

}  // namespace ulpscope::artifact
