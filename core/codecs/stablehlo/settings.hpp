#pragma once

// What a plan adds to a program, as far as StableHLO can express it.

#include "codecs/stablehlo/composer.hpp"

namespace ulpscope::stablehlo {

/// `what` is a phrase such as "an order of summing".
[[noreturn]] void refuse_setting(std::string_view what);

/// It calls `fail` on a node whose rounding or order of summing StableHLO cannot ask for.
void require_expressible_settings(const Node& node);

/// The expansion of a node that quantises its operand.
NodeId quantisation(const Composer& composer);

}  // namespace ulpscope::stablehlo
