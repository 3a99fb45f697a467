#pragma once

#include <span>
#include <string_view>

#include "mutations.hpp"

namespace ulpscope::fuzz {

struct Target {
  std::string_view name;
  /// False if the bytes are a file of some other target, and so not worth keeping.
  bool (*test)(std::string_view bytes);
  decltype(&mutate_text) mutate = mutate_text;
};

std::span<const Target> targets();

}  // namespace ulpscope::fuzz
