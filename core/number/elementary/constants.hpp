#pragma once

// Constants to any precision. Each thread remembers the most precise value it has computed, which
// saves time and cannot change a result.

#include "number/elementary/ball.hpp"

namespace ulpscope::elementary {

Ball log_of_two(int precision);

/// The form of π that reduces an angle by one multiplication. The largest angles need half a
/// million bits of it.
Ball two_over_pi(int precision);

inline Ball half_pi(int precision) { return 1 / two_over_pi(precision); }

/// 2 / sqrt(π)
inline Ball erf_scale(int precision) { return sqrt(2 * two_over_pi(precision)); }

}  // namespace ulpscope::elementary
