// Nodes whose value comes from outside the graph.

#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/rules.hpp"

namespace ulpscope::ops {
namespace {

Shape input_shape(const Check& check) {
  const Node& node = check.node;
  const auto* const assumed = std::get_if<Tensor>(node.attributes.find("assumed"));
  if (assumed != nullptr && assumed->type() != node.type) {
    fail(error(codes::invalid_attribute, "the input is ", node.type,
               ", but the value assumed for it is ", assumed->type())
             .in_field("assumed")
             .expecting(node.type, assumed->type()));
  }
  return node.type.shape;
}

Shape constant_shape(const Check& check) {
  const Node& node = check.node;
  return node.attributes.has("value_shape") ? Shape{node.list("value_shape")} : node.type.shape;
}

const Signature& signature_of(const Check& check) {
  return check.node.attributes.get<Signature>("signature");
}

Shape call_shape(const Check& check) {
  const Signature& signature = signature_of(check);
  const auto declared = std::ssize(signature) - 1;
  if (declared != std::ssize(check.operands)) {
    fail(error(codes::parent_count, "the call declares ", counted(declared, "input"), ", but has ",
               counted(std::ssize(check.operands), "parent"))
             .in_field("parents")
             .expecting(declared, check.operands.size()));
  }
  for (std::size_t i = 0; i < check.operands.size(); ++i) {
    if (check.shape(i) != signature[i].shape) {
      fail(error(codes::shape_mismatch, "the call declares the shape ", signature[i].shape, " for ",
                 operand_name(check, i), ", but it has ", check.shape(i))
               .in_field("input_shapes")
               .expecting(signature[i].shape, check.shape(i)));
    }
  }
  return signature.back().shape;
}

void call_types(const Check& check) {
  const Signature& signature = signature_of(check);
  for (std::size_t i = 0; i < check.operands.size() && i + 1 < signature.size(); ++i) {
    require_operand_type(check, i, signature[i].element);
  }
  const ElementType& result = signature.back().element;
  if (result != check.node.type.element) {
    fail(error(codes::type_mismatch, "the call returns ", result, ", but the node is ",
               check.node.type.element)
             .in_field("output_dtype")
             .expecting(check.node.type.element, result));
  }
}

void refuse_call(const Check& check) {
  fail(error(codes::opaque_call, "the call of ", in_quotes(check.node.choice("name")),
             " has a signature but no body to run")
           .in_field("name")
           .with_fix("export the operations that it stands for"));
}

void trace_source(Tracer& trace) {
  trace.found.result = trace.found.weights["value"] = trace.wanted;
}

}  // namespace

Operators sources() {
  return {
      {.kind = "input",
       .tag = "in",
       .description = "An argument of the program",
       // The only value that the program is right for, if its shapes or loops depend on it.
       .attributes = {{"assumed", AttributeType::tensor, true}},
       .domain = Domain::all,
       .shape_rule = input_shape,
       .keeps_types = true,
       .footprint = trace_source},
      {.kind = "const",
       .tag = "const",
       .description = "A stored tensor",
       .attributes = {{"value_shape", AttributeType::naturals, true}},
       .domain = Domain::all,
       .shape_rule = constant_shape,
       .weights = [](const Check& check) -> std::vector<WeightSpec> {
         return {{"value", check.node.type.shape}};
       },
       .kernel = [](const Call& call) { return call.weight("value"); },
       .is_fixed = true,
       .footprint = trace_source},
      {.kind = "call",
       .tag = "call",
       .description = "An outside function, of which only the signature is known",
       .parents = {0, ParentCount::unlimited},
       .attributes = {{"name", AttributeType::text}, {"signature", AttributeType::signature}},
       .domain = Domain::all,
       .shape_rule = call_shape,
       .type_rule = call_types,
       .run_rule = refuse_call,
       .keeps_types = true},
  };
}

}  // namespace ulpscope::ops
