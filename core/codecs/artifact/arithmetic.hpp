#pragma once

// A node's accumulator, order and rounding. An artifact has no place for them, and a reader that
// ignored them would compute other bits. So such a node is saved as a call that wraps it.

#include <string>
#include <string_view>

#include "codecs/json/field.hpp"
#include "ops/table.hpp"

namespace ulpscope::artifact {

/// The call has the keys "operator" and "arithmetic", beside the operator's own.
inline constexpr std::string_view planned_call = "ulpscope.planned";

inline bool is_saved_as_call(const Node& node) {
  return node.kind.starts_with(extension_prefix) || node.arithmetic != ArithmeticSettings{};
}

ArithmeticSettings read_arithmetic(const Record& record);

/// JSON text, with only what is not the default.
std::string write_arithmetic(const ArithmeticSettings& settings);

}  // namespace ulpscope::artifact
