#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "number/format.hpp"

namespace ulpscope {

/// The precision at which to run a program.
struct Plan {
  /// The format of every float tensor. Without one, the file's own types stay.
  std::optional<Format> base;
};

/// "declared", or a format with an optional bias and encoding, in any letter case. It throws
/// `ArgumentError`, with the nearest valid spelling.
Plan parse_plan(std::string_view spelling);

/// The full spelling.
std::string to_text(const Plan& plan);

/// What the plan assumes, in a few words.
std::string describe(const Plan& plan);

}  // namespace ulpscope
