#pragma once

// Nodes that sum, under the accumulator and the saturation that a plan gave them.

#include "codecs/stablehlo/composer.hpp"

namespace ulpscope::stablehlo {

/// A format that holds every value of a float node: its own, or a narrower one from which the
/// values were only widened and moved.
Format format_of_values(const Program& program, NodeId id);

/// Adds a node that sums, in the accumulator of the composer's node, and rounds its result back.
NodeId add_sum(const Composer& c, std::string_view kind, NodeIds operands, Attributes attributes);

/// Where the composer's node saturates, a `combiner` that can overflow becomes a body that cannot.
Attributes with_saturating_body(const Composer& c, const Attributes& attributes,
                                const ElementType& element);

}  // namespace ulpscope::stablehlo
