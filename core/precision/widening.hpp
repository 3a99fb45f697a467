#pragma once

// Formats with more room than others.

#include "number/format.hpp"

namespace ulpscope {

/// The narrowest format that holds both. Where that would not fit a word, it keeps the longer
/// exponent field and gives up fraction bits.
Format wider(const Format& lhs, const Format& rhs);

/// Eight exponent bits where there were fewer, and otherwise one more. Both still run in lanes.
Format with_more_range(const Format& format);

}  // namespace ulpscope
