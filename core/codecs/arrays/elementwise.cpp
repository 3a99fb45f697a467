#include "codecs/arrays/elementwise.hpp"

#include "support/lists.hpp"

namespace ulpscope::arrays {

Value modulo(const Value& x, const Value& y) {
  const Value zero = x.number(0);
  const Value rest = elementwise("ulpscope.remainder", {x, y});
  const Value is_downward = compare(y, "LT", zero);
  const Value signs_differ = compare(compare(rest, "LT", zero), "NE", is_downward);
  const Value is_whole = compare(rest, "EQ", zero);
  const Value signed_zero = select(is_downward, x.number(-0.0), zero);
  return select(is_whole, signed_zero, rest + select(signs_differ, y, zero));
}

Value beyond_plans(const Values& operands, const std::function<Value(const Values&)>& formula) {
  const Values wide = mapped(operands, [](const Value& x) {
    return x.element().is_float() ? convert(x, formats::float64) : x;
  });
  const Region body = wide[0].builder().region(
      mapped(wide, &Value::element), [&](Builder& inner, const NodeIds& arguments) {
        const Values scalars = mapped(arguments, [&](NodeId id) { return Value{inner, id}; });
        return NodeIds{formula(scalars).id()};
      });
  return elementwise("ulpscope.fixed_map", wide, {{"body", body}},
                     body->nodes[body->outputs[0]].type.element);
}

}  // namespace ulpscope::arrays
