#pragma once

// Where a formula of version 1 would now be refused or mean something else, the code that finds
// that out asks for a rewrite here. Each of these does nothing unless the formula is being
// upgraded. Then it throws `Rewrites`, which spell what version 1 did.

#include <set>
#include <string>

#include "codecs/formula/syntax.hpp"

namespace ulpscope::formula {

class Variables;

struct Rewrite {
  /// A view into the formula.
  std::string_view part;
  std::string replacement;
};

/// They do not overlap.
using Rewrites = std::vector<Rewrite>;

void rewrite(std::string_view part, std::string replacement, const Variables& variables);

/// Makes a tensor of a list that is an operand of the operation.
void rewrite_as_tensor(const Expression& operation, const Expression& list,
                       const Variables& variables);

/// Makes floats of the first operand.
void rewrite_as_floats(const Expression& operation, const Variables& variables);

// These convert a variable, on a line before the one that sets this part of it.
void rewrite_variable_as_tensor(const Expression& target, const Variables& variables);
void rewrite_variable_as_floats(const Expression& target, const Variables& variables);

void rewrite_as_copies(const std::set<const Expression*>& names, const Variables& variables);

}  // namespace ulpscope::formula
