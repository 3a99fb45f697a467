#pragma once

// What to say of a name that a formula does not have.

#include <string>
#include <string_view>
#include <vector>

namespace ulpscope::formula {

/// A way to write the same mathematics, or the one of `known` that was mistyped, or nothing.
std::string advice_on_function(std::string_view name, const std::vector<std::string>& known);

}  // namespace ulpscope::formula
