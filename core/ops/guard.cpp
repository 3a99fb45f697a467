#include "ops/guard.hpp"

#include <algorithm>
#include <utility>

#include "number/decimal.hpp"
#include "ops/bits.hpp"
#include "ops/families.hpp"
#include "ops/rules.hpp"
#include "support/lists.hpp"

namespace ulpscope::ops {
namespace {

Shape guard_shape(const Check& check) {
  const Tensor& expected = expected_by(check.node);
  require_shape(check, 0, expected.shape());
  require_operand_type(check, 0, expected.element_type());
  const bool is_list = decision_of(check.node) == Decision::shape;
  if (!is_list && (expected.element_count() != 1 || expected.element_type().is_float())) {
    fail(error(codes::invalid_attribute, check.name, " must expect one integer or bool")
             .in_field("expected"));
  }
  return expected.shape();
}

Tensor guard(const Call& call) {
  const Tensor& expected = expected_by(call.node);
  if (call.operand() != expected) {
    const Decision decision = decision_of(call.node);
    fail(error(codes::diverged, "this node ", describe_decision(decision, call.operand()),
               ", but the model was written out for a run in which it ",
               describe_decision(decision, expected))
             .expecting(decision_text(expected), decision_text(call.operand())));
  }
  return expected;
}

std::string element_text(const ElementType& type, const Word& word) {
  if (type.is_bool()) {
    return word.is_zero() ? "false" : "true";
  }
  return type.is_float() ? shortest_decimal(type.format(), word) : text(index_value(type, word));
}

}  // namespace

Decision decision_of(const Node& guard) {
  return static_cast<Decision>(std::ranges::find(decision_names, guard.choice("decides")) -
                               decision_names.begin());
}

std::string decision_text(const Tensor& value) {
  constexpr Index most_shown = 16;
  std::vector<std::string> elements;
  for (Index i = 0; i < std::min(value.element_count(), most_shown); ++i) {
    elements.push_back(element_text(value.element_type(), value.at(i)));
  }
  if (elements.size() == 1) {
    return elements[0];
  }
  return text("[", joined(elements), value.element_count() > most_shown ? ", ...]" : "]");
}

std::string describe_decision(Decision decision, const Tensor& value) {
  const auto number = [&] { return index_value(value.element_type(), value.at(0)); };
  switch (decision) {
    case Decision::shape:
      return "takes its shape from " + decision_text(value);
    case Decision::count:
      return "selects " + counted(number(), "element");
    case Decision::branch:
      return number() != 0 ? "takes its then branch" : "takes its else branch";
    case Decision::iterations:
      return "makes at most " + counted(number(), "iteration");
    case Decision::exit:
      return number() != 0 ? "goes on" : "ends";
  }
  std::unreachable();
}

Operators guards() {
  const std::vector<std::string> decisions(decision_names.begin(), decision_names.end());
  return {
      {.kind = guard_kind,
       .tag = "guard",
       .description =
           "Stops the run unless the operand is what decided a shape, a branch or a loop",
       .parents = {1},
       .attributes = {{"decides", AttributeType::choice, false, decisions},
                      {"expected", AttributeType::tensor}},
       .domain = Domain::all,
       .shape_rule = guard_shape,
       .kernel = guard,
       .keeps_types = true},
  };
}

}  // namespace ulpscope::ops
