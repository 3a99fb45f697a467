#pragma once

// Further functions of each element.

#include <functional>

#include "codecs/arrays/value.hpp"

namespace ulpscope::arrays {

inline Value operator-(const Value& x) { return make("neg", {x}); }
inline Value absolute(const Value& x) { return make("abs", {x}); }
inline Value round_down(const Value& x) { return make("ulpscope.floor", {x}); }
inline Value both(const Value& x, const Value& y) { return elementwise("ulpscope.and", {x, y}); }
inline Value either(const Value& x, const Value& y) { return elementwise("ulpscope.or", {x, y}); }
inline Value is_finite(const Value& x) {
  return make("ulpscope.is_finite", {x}, {}, ElementType::boolean());
}

/// What x / y downward leaves, which has the sign of y.
Value modulo(const Value& x, const Value& y);

/// Coordinates, angles and draws, which runtimes do not compute in a model's own type. `formula`
/// gets one scalar of each operand, with floats as float64. No plan changes its arithmetic, so a
/// float result is rounded once, where it is converted or used.
Value beyond_plans(const Values& operands, const std::function<Value(const Values&)>& formula);

}  // namespace ulpscope::arrays
