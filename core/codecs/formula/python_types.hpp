#pragma once

// A formula holds every value as a tensor of floats. What Python would hold in its place decides
// what some operators mean.

#include "codecs/formula/variables.hpp"

namespace ulpscope::formula {

/// How many levels of lists or tuples the value is: 0 for a number or an array.
int list_depth(const Expression& expression, Variables& variables);

/// Whether Python and NumPy would hold the value, or all its elements, as integers.
bool is_integer(const Expression& expression, Variables& variables);

/// Whether a named list of several items is multiplied by a negative number, as in `mask * -65504`,
/// in a formula that does not name NumPy. Python's empty list is never what that means.
bool is_scaling(const Expression& list, const Expression& factor, Variables& variables);

/// Whether it is `list + list`, or a list times an integer that is known before the run.
bool is_list_operation(const Expression& expression, Variables& variables);

}  // namespace ulpscope::formula
