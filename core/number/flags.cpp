#include "number/flags.hpp"

#include <array>
#include <utility>

namespace ulpscope {

std::vector<std::string_view> flag_names(Flags flags) {
  constexpr std::array<std::pair<Flags, std::string_view>, 5> spellings{{
      {Flags::invalid, "invalid"},
      {Flags::divide_by_zero, "divideByZero"},
      {Flags::overflow, "overflow"},
      {Flags::underflow, "underflow"},
      {Flags::inexact, "inexact"},
  }};
  std::vector<std::string_view> names;
  for (const auto& [flag, name] : spellings) {
    if (has(flags, flag)) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace ulpscope
