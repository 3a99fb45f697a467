#pragma once

// In version 1 of the language a list was a tensor, and no two names shared elements.

#include <string>
#include <string_view>

namespace ulpscope::formula {

/// A text that means what this formula meant in version 1. One that still does is left as it is.
std::string upgrade(std::string_view formula);

}  // namespace ulpscope::formula
