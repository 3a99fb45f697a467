#pragma once

// Reductions that take more than one node.

#include <functional>

#include "codecs/arrays/value.hpp"

namespace ulpscope::arrays {

/// As int64. The axis is not empty, and stays with extent 1. A NaN counts as the greatest, as in
/// NumPy.
Value place_of_greatest(const Value& x, Index axis, bool takes_last);
Value place_of_least(const Value& x, Index axis, bool takes_last);

Value running_sum(const Value& x, Index axis, bool is_exclusive);
Value running_product(const Value& x, Index axis, bool is_exclusive);

// These keep each axis that they reduce, with extent 1.
Value product_over(const Value& x, const Indices& axes);
/// The greatest element, where that is finite, and 0 elsewhere. It is safe to subtract.
Value finite_peak(const Value& x, const Indices& axes);
/// The greatest magnitude, where that is finite and not 0, and 1 elsewhere. It is safe to divide
/// by.
Value scale_over(const Value& x, const Indices& axes);
/// The p-th root of the sum of |x|^p, of which `add_up` takes the sum.
Value root_of_powers(const Value& x, double p, const std::function<Value(const Value&)>& add_up);
/// The same over axes. It scales the elements first, so that it overflows only if its result does.
Value lp_norm(const Value& x, const Indices& axes, double p);

}  // namespace ulpscope::arrays
