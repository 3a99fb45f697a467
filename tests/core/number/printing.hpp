#pragma once

// How a failed check shows words and flags.

#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "number/format.hpp"
#include "number/rounding.hpp"

namespace ulpscope::testing {

inline std::string describe(const Word& word) {
  return word.hexadecimal(std::max(word.bit_width(), 1));
}

inline std::string describe(Flags flags) {
  std::string names;
  for (const std::string_view name : flag_names(flags)) {
    names += (names.empty() ? "" : " ") + std::string{name};
  }
  return "{" + names + "}";
}

inline std::string describe(const Rounded& result) {
  return describe(result.word) + " " + describe(result.flags);
}

inline std::string describe(Rounding rounding) {
  return std::string{rounding_names[static_cast<std::size_t>(rounding)]};
}

template <class Value>
struct Described {
  static doctest::String convert(const Value& value) { return describe(value).c_str(); }
};

}  // namespace ulpscope::testing

template <>
struct doctest::StringMaker<ulpscope::Word> : ulpscope::testing::Described<ulpscope::Word> {};
template <>
struct doctest::StringMaker<ulpscope::Flags> : ulpscope::testing::Described<ulpscope::Flags> {};
template <>
struct doctest::StringMaker<ulpscope::Rounded> : ulpscope::testing::Described<ulpscope::Rounded> {};
