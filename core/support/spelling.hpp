#pragma once

// Finding the name that was probably meant.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulpscope {

/// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string> nearest_spelling(std::string_view word,
                                            const std::vector<std::string>& candidates);

// These are empty if none is.

/// The fix of a diagnostic: `write "softmax"`.
std::string spelling_fix(std::string_view word, const std::vector<std::string>& candidates);
/// The end of a message: `. Did you mean "softmax"?`
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace ulpscope
