#pragma once

// The functions on balls. Each result contains the true value, and is about as precise as the
// operand. Operands lie inside the function's domain, short of where `round_near_limit` answers.

#include "number/elementary.hpp"
#include "number/elementary/ball.hpp"

namespace ulpscope::elementary {

/// The operand is exact and not zero.
Ball enclose(scalar::Function function, const Ball& x);

/// For |x| < 2^30.
Ball exp(const Ball& x);
Ball log(const Ball& x);
Ball atan(const Ball& x);

}  // namespace ulpscope::elementary
