#pragma once

#include <string>
#include <string_view>

namespace ulpscope::stablehlo {

/// The text without comments, source locations, the strings of other dialects' attributes, and the
/// bodies and resources that nothing uses. A `loc` keeps the name that it gives its operation.
/// It takes text that does not parse too.
std::string strip(std::string_view text);

}  // namespace ulpscope::stablehlo
