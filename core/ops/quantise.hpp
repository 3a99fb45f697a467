#pragma once

// Quantising a product's operand: scale it, round it to a small type, and scale it back.

#include <string_view>

#include "ops/operator.hpp"
#include "ops/quantising/quantisation.hpp"

namespace ulpscope::ops {

inline constexpr std::string_view quantise_kind = "ulpscope.quantize";

/// Sees the values once they are scaled, and the elements that they round to, less any zero point.
/// It is called for each piece of a deferred operand.
using ElementObserver = std::function<void(const Tensor& scaled, const Tensor& elements)>;

/// The result has the type of `x`. `axes` are those that the product sums over, and groups lie
/// along the last of them.
Tensor quantise(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                const Indices& axes, const ElementObserver& observer = {});

/// Of a node that does the same.
Attributes quantise_attributes(const Quantisation& quantisation, const Indices& axes);
Quantisation quantisation_of(const Node& node);

}  // namespace ulpscope::ops
