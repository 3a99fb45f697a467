#pragma once

#include <numbers>
#include <string_view>

#include "codecs/arrays/elementwise.hpp"

namespace ulpscope::onnx {

/// Inside `beyond_plans`: the "cos" or "sin" of the integer `steps`, of which `period` make a turn.
inline arrays::Value of_turns(std::string_view function, const arrays::Value& steps, Index period) {
  const arrays::Value count = convert(steps, formats::float64);
  const arrays::Value turns = count / count.number(static_cast<double>(period));
  return arrays::make(function, {turns * turns.number(2 * std::numbers::pi)});
}

}  // namespace ulpscope::onnx
