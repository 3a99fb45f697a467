// The only operators whose purpose is to change the element type.

#include "ops/families.hpp"
#include "ops/rules.hpp"

namespace ulpscope::ops {
namespace {

void refuse_undefined_cast(const Check& check) {
  const ElementType& from = check.element();
  const ElementType& to = check.node.type.element;
  if (from != to && (to.is_bool() || (from.is_float() && to.is_integer()))) {
    fail(error(codes::unsupported_type, "an artifact has no cast from ", from, " to ", to)
             .in_field("dtype"));
  }
}

Tensor cast(const Call& call) {
  const Rounding rounding = *find_rounding(call.node.choice("rounding"));
  return call.arithmetic.cast(call.operand(), call.element(), rounding);
}

}  // namespace

Operators conversions() {
  const std::vector<std::string> directions(rounding_names.begin(), rounding_names.end());
  return {
      {.kind = "cast",
       .tag = "cast",
       .description = "Rounds each exact value once to the node's type",
       .parents = {1},
       .attributes = {{"rounding", AttributeType::choice, false, directions}},
       .domain = Domain::all,
       .shape_rule = common_shape,
       .type_rule = any_types,
       .run_rule = refuse_undefined_cast,
       .kernel = cast},
  };
}

}  // namespace ulpscope::ops
