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

/// The format with another bias or encoding, each as typed. It throws `ArgumentError`.
Format adjust_format(Format format, const std::optional<std::string>& bias,
                     const std::optional<std::string>& encoding);

}  // namespace ulpscope
