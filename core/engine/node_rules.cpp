#include "engine/node_rules.hpp"

#include <algorithm>
#include <utility>

#include "ops/rules.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"

namespace ulpscope {
namespace {

bool is_in_range(AttributeType type, Index value) {
  using enum AttributeType;
  const bool may_be_negative = type == integer || type == integers;
  const Index most = type == bound || type == bounds ? saturated_index : Shape::max_volume;
  return type == seed || (value >= (may_be_negative ? -most : 0) && value <= most);
}

bool has_type(const AttributeValue& value, AttributeType type) {
  using enum AttributeType;
  const auto fits = [type](Index number) { return is_in_range(type, number); };
  switch (type) {
    case boolean:
      return std::holds_alternative<bool>(value);
    case natural:
    case bound:
    case seed:
    case integer:
      return std::holds_alternative<Index>(value) && fits(std::get<Index>(value));
    case naturals:
    case bounds:
    case integers:
      return std::holds_alternative<Indices>(value) &&
             std::ranges::all_of(std::get<Indices>(value), fits);
    case choice:
    case text:
      return std::holds_alternative<std::string>(value);
    case mask:
      return std::holds_alternative<Tensor>(value) &&
             std::get<Tensor>(value).element_type().is_bool();
    case tensor:
      return std::holds_alternative<Tensor>(value);
    case signature:
      return std::holds_alternative<Signature>(value) && !std::get<Signature>(value).empty();
    case region:
      return std::holds_alternative<Region>(value) && std::get<Region>(value) != nullptr;
  }
  std::unreachable();
}

void check_choice(const AttributeSpec& spec, const std::string& choice, std::string_view name) {
  if (std::ranges::contains(spec.choices, choice)) {
    return;
  }
  std::vector<std::string> quoted;
  std::ranges::transform(spec.choices, std::back_inserter(quoted), in_quotes);
  fail(error(codes::invalid_attribute, name, " has no ", spec.name, " called ", in_quotes(choice))
           .in_field(spec.name)
           .expecting(listed(quoted, "or") + (spec.is_optional ? ", or none given" : ""),
                      in_quotes(choice))
           .with_fix(spelling_fix(choice, spec.choices)));
}

void check_attribute(const Node& node, const AttributeSpec& spec, std::string_view name) {
  const AttributeValue* const value = node.attributes.find(spec.name);
  if (value == nullptr) {
    if (!spec.is_optional) {
      fail(error(codes::missing_field, name, " needs the attribute ", in_quotes(spec.name))
               .with_fix(spec.choices.empty() ? ""
                                              : "add it, as one of " + listed(spec.choices, "or")));
    }
    return;
  }
  if (!has_type(*value, spec.type)) {
    fail(error(codes::invalid_attribute, "the ", spec.name, " of ", name, " is out of range")
             .in_field(spec.name));
  }
  if (spec.type == AttributeType::choice) {
    check_choice(spec, std::get<std::string>(*value), name);
  }
}

void check_parent_count(const Node& node, const ParentCount& count, std::string_view name) {
  const std::size_t found = node.parents.size();
  if (found >= count.least && found <= count.most) {
    return;
  }
  const auto parents = [](std::size_t number) {
    return counted(static_cast<Index>(number), "parent");
  };
  std::string wanted = parents(count.least);
  if (count.least != count.most) {
    wanted = found < count.least ? "at least " + wanted : "at most " + parents(count.most);
  }
  fail(error(codes::parent_count, name, " takes ", wanted, ", but has ", found)
           .in_field("parents")
           .expecting(wanted, parents(found)));
}

}  // namespace

const Operator& check_form(const Node& node, std::string_view name) {
  const Operator* const definition = find_operator(node.kind);
  if (definition == nullptr) {
    fail(unknown_operator(node.kind, {}));
  }
  for (const AttributeSpec& spec : definition->attributes) {
    check_attribute(node, spec, name);
  }
  check_parent_count(node, definition->parents, name);
  return *definition;
}

void check_shape_limits(const Shape& shape) {
  if (shape.rank() > Shape::max_rank) {
    fail(error(codes::limit_exceeded, "a tensor has at most ", Shape::max_rank, " axes, not ",
               shape.rank())
             .in_field("shape"));
  }
  if (!shape.is_within_limits()) {
    fail(error(codes::limit_exceeded, "the dimensions of ", shape, " multiply to more than 2^53")
             .in_field("shape"));
  }
}

Shape infer_shape(const Operator& definition, const Check& check) {
  Shape shape = definition.shape_rule(check);
  check_shape_limits(shape);
  return shape;
}

void check_types(const Operator& definition, const Check& check) {
  (definition.type_rule != nullptr ? definition.type_rule : ops::same_types)(check);
}

std::vector<TensorType> operand_types(const Program& program, const Node& node) {
  return mapped(node.parents, [&](NodeId parent) { return program.nodes[parent].type; });
}

std::vector<WeightSpec> weight_specs(const Program& program, NodeId id) {
  const Node& node = program.nodes[id];
  const Operator& definition = *find_operator(node.kind);
  if (definition.weights == nullptr) {
    return {};
  }
  return definition.weights({node, operation_name(program, node), operand_types(program, node)});
}

std::string_view operation_name(const Program& program, const Node& node) {
  return (*program.origins)[node.origin].kind;
}

Diagnostic unknown_operator(std::string_view kind, const std::vector<std::string>& known) {
  return error(codes::unknown_operator, "there is no operation called ", in_quotes(kind))
      .in_field("kind")
      .with_fix(spelling_fix(kind, known));
}

}  // namespace ulpscope
