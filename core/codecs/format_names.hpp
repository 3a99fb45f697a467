#pragma once

// Formats as people type them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "number/format.hpp"

namespace ulpscope {

/// A name, a short form such as "bf16", or any "eXmY", in lower case. Alone, "e4m3", "e2m3",
/// "e3m2" and "e2m1" mean the OCP formats. It throws `ArgumentError` on an "eXmY" past the limits.
std::optional<Format> find_format(std::string_view name);

/// Every name and short form.
std::vector<std::string> format_spellings();

/// In lower case. It throws `ArgumentError`.
Encoding parse_encoding(const std::string& typed);

}  // namespace ulpscope
