#pragma once

// Phrases that findings share.

#include <string>
#include <string_view>
#include <utility>

#include "analysis/lost_margins.hpp"
#include "analysis/naming.hpp"
#include "analysis/range.hpp"

namespace ulpscope::wording {

std::string capitalised(std::string sentence);

/// "41 of 1,024 values pass 65,504, the largest 91,220"
std::string values_beyond(const RangeUse& use);

/// "3 of 10 values become zero, the largest 1e-8"
std::string values_zeroed(const RangeUse& use);

/// Two numbers, with enough digits to differ.
std::pair<std::string, std::string> told_apart(double first, double second);

/// "`bound` rounds from 0.9999 to 1 in float16, and then `log` gives a NaN or an infinity."
std::string margin_lost(const Origins& origins, const LostMargin& margin, std::string_view verb);

}  // namespace ulpscope::wording
