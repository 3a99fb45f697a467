#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

namespace ulpscope {

/// The value of a text that is decimal digits and nothing else, if the type holds it. A signed
/// type takes a minus too.
template <std::integral Integer>
std::optional<Integer> whole_number(std::string_view digits) {
  Integer value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, fault] = std::from_chars(digits.data(), end, value);
  return stop == end && fault == std::errc{} ? std::optional{value} : std::nullopt;
}

}  // namespace ulpscope
