#pragma once

// What a plan adds to a program, as far as StableHLO can express it.

#include "codecs/stablehlo/composer.hpp"

namespace ulpscope::stablehlo {

/// `what` is a phrase such as "an order of summing".
[[noreturn]] void refuse_setting(std::string_view what);

/// It calls `fail` on a node whose rounding or order of summing StableHLO cannot ask for.
void require_expressible_settings(const Node& node);

/// A long iota counts in float32, and is then clipped.
NodeId saturated_iota(const Composer& composer);

/// The expansion of a node that quantises its operand.
NodeId quantisation(const Composer& composer);

}  // namespace ulpscope::stablehlo
