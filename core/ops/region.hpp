#pragma once

// Regions: small programs on scalars, which run on all the elements of a tensor at once.

#include <span>
#include <string_view>
#include <vector>

#include "ops/operator.hpp"

namespace ulpscope::ops {

using Tensors = std::vector<Tensor>;
using ElementTypes = std::vector<ElementType>;

inline const Program& region_of(const Node& node, std::string_view attribute) {
  return *node.attributes.get<Region>(attribute);
}

/// The attribute takes and returns scalars of these types, and every step of it is elementwise.
void check_region(const Check& check, std::string_view attribute, const ElementTypes& arguments,
                  const ElementTypes& results);

/// The arguments have one shape, and so do the results.
Tensors run_region(const Program& region, std::span<const Tensor> arguments,
                   Arithmetic& arithmetic);

}  // namespace ulpscope::ops
