#pragma once

// What a statement does to a variable as Python would hold it: its type, and whom it shares with.

#include "codecs/formula/variables.hpp"

namespace ulpscope::formula {

/// Gives the statement's target a variable that has the new value and nothing else.
void set_whole(const Statement& statement, Variable variable, Variables& variables);

/// For a statement with subscripts, which has stored `part` and so made `result`.
void set_part(const Statement& statement, const Value& part, const Value& result,
              Variables& variables);

/// The variable of this name has `items`. `added` is the expression whose value is `item`.
void append_item(const Expression& name, const Expression& added, const Value& item,
                 Variables& variables);

}  // namespace ulpscope::formula
