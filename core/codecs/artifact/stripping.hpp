#pragma once

#include <string>
#include <string_view>

namespace ulpscope::artifact {

/// The artifact with only the keys that the reader knows. One that has no others stays as it is
/// written, and so does text that is no JSON.
std::string strip(std::string_view text, bool keeps_samples);

}  // namespace ulpscope::artifact
