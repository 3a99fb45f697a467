#pragma once

// A first pass over a module: which functions it runs, and what they use that ulpscope lacks.

#include <vector>

#include "codecs/stablehlo/syntax.hpp"

namespace ulpscope::stablehlo {

struct Survey {
  /// Those that the entry reaches. Each comes after all that it calls, so the entry is last.
  std::vector<const syntax::Function*> functions;
  /// One error for each thing that is lacking, at its first use.
  Diagnostics lacking;
};

/// It calls `fail` if there is no entry, or a function calls itself or one that has no body.
Survey survey(const syntax::Module& module, const Scanner& file);

/// The token that names what a call or a composite runs.
std::optional<std::string_view> callee_of(const syntax::Operation& operation);

/// Whether ulpscope has the operation and all of its types.
bool is_supported(const syntax::Operation& operation);

}  // namespace ulpscope::stablehlo
