#pragma once

// Operators on lists. Where Python has none, as for `[1, 2] / 4`, a list is a tensor. Where it has
// one, the formula follows it, or is refused if a tensor may as well have been meant.

#include "codecs/formula/variables.hpp"

namespace ulpscope::formula {

/// The lists of a list operation, and how often their items are repeated.
struct ListOperation {
  std::vector<const Expression*> lists;
  Index count = 1;
};

/// `is_list_operation` holds.
ListOperation list_operation(const Expression& operation, Variables& variables);

/// Fails if the operation could also be one element by element. `lists` lacks the empty ones.
void refuse_if_ambiguous(const Expression& operation, const ListOperation& parts,
                         const Values& lists);

/// Fails on an operator that is about to work element by element, though Python's would not.
void refuse_if_list_operator(const Expression& operation, const Values& operands,
                             Variables& variables);

}  // namespace ulpscope::formula
