#pragma once

// What a plan adds to a program, as far as StableHLO can express it.

#include "codecs/stablehlo/composer.hpp"

namespace ulpscope::stablehlo {

/// It calls `fail` on a node whose rounding or order of summing StableHLO cannot ask for.
void require_expressible_settings(const Node& node);

/// The expansion of a node that quantises its operand.
NodeId quantisation(const Composer& composer);

}  // namespace ulpscope::stablehlo
