#pragma once

#include <optional>
#include <string>

#include "analysis/cause.hpp"
#include "analysis/search/birth.hpp"
#include "analysis/search/range_search.hpp"
#include "analysis/search/rounding_search.hpp"

namespace ulpscope {

/// What the searches saw on their way to a cause.
struct Evidence {
  std::optional<RangeFault> range;
  Blame rounding;
  std::optional<LostMargin> margin;
  std::optional<Birth::Operand> operand;
};

/// One sentence on the fault with its numbers, one on where the damage shows, and what sparing did.
std::string cause_message(const Inquiry& inquiry, const Cause& cause, const Evidence& evidence);

}  // namespace ulpscope
