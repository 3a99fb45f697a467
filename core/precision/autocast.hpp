#pragma once

#include "precision/treatment.hpp"

namespace ulpscope {

/// Gives each node under `autocast=` the format that PyTorch's autocast on a GPU would: the low one
/// for products, float32 for the operations on its list, and otherwise its operands' widest.
void resolve_autocast(const Program& program, Treatments& treatments);

}  // namespace ulpscope
