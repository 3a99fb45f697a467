#pragma once

#include <string>
#include <string_view>

#include "graph/program.hpp"

namespace ulpscope::tokens {

inline constexpr std::string_view format_name = "ulpscope.tokens.v1";

/// The skeleton as JSON, with a token to a line. Two programs have the same skeleton just when
/// they have the same text.
std::string write(const Program& program);

}  // namespace ulpscope::tokens
