#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ulpscope {

/// A set of IEEE 754 exception flags.
enum class Flags : std::uint8_t {
  none = 0,
  invalid = 1,
  divide_by_zero = 2,
  overflow = 4,
  underflow = 8,
  inexact = 16,
  all = 31,
};

constexpr Flags operator|(Flags lhs, Flags rhs) {
  return static_cast<Flags>(static_cast<unsigned>(lhs) | static_cast<unsigned>(rhs));
}

constexpr Flags& operator|=(Flags& lhs, Flags rhs) { return lhs = lhs | rhs; }

constexpr Flags without(Flags flags, Flags removed) {
  return static_cast<Flags>(static_cast<unsigned>(flags) & ~static_cast<unsigned>(removed));
}

/// Whether every flag of `wanted` is in `raised`.
constexpr bool has(Flags raised, Flags wanted) { return (raised | wanted) == raised; }

/// The standard's names, in its order.
std::vector<std::string_view> flag_names(Flags flags);

}  // namespace ulpscope
