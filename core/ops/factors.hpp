#pragma once

// The operands of a product, as its sums read them. A device's matrix unit multiplies elements of
// its own format and leaves their scales for later, so there a product quantises its own operands.

#include <functional>
#include <optional>
#include <vector>

#include "ops/operator.hpp"
#include "ops/quantising/quantisation.hpp"

namespace ulpscope::ops {

struct Factor {
  /// With no device, the operand itself.
  Tensor elements;
  /// In float32: one for the tensor, with no axes, or else one beside each element.
  std::optional<Tensor> scales;
  /// How many terms along the last summed axis share a scale, or 0 if all in a sum do.
  Index group_length = 0;

  [[nodiscard]] bool has_many_scales() const { return scales && scales->rank() > 0; }
  /// With the same view taken of its elements and its scales.
  [[nodiscard]] Factor arranged(const std::function<Tensor(const Tensor&)>& view) const;
};

/// `value` is that operand of the node, or its stored weight as operand 1.
Factor factor_of(const Call& call, std::size_t operand, const Tensor& value);

/// As `Arithmetic::contract`. On a device, the terms are cut into runs that share their scales. The
/// sum of each is multiplied by the product of its two scales, and these are added in order, all in
/// float32. The result then takes the node's type.
Tensor contract(const Call& call, const Factor& lhs, const Factor& rhs, Index batch_rank,
                Index term_rank);

/// With the optional attributes that say how a product on a device scales each operand.
std::vector<AttributeSpec> with_scalings(std::vector<AttributeSpec> attributes);
Attributes without_scalings(const Attributes& attributes);
/// Its elements are those of the device's unit.
void set_scaling(Attributes& attributes, std::size_t operand, const Quantisation& quantisation);

/// How a product on a device quantises this operand, if it does.
std::optional<Quantisation> own_quantisation(const Node& product, std::size_t operand);

struct QuantisedOperand {
  NodeId parent;
  Quantisation quantisation;
  /// Those that the product sums over.
  Indices axes;
};

/// The parents that a quantiser or a product on a device quantises. Other nodes have none.
std::vector<QuantisedOperand> quantised_operands(const Program& program, const Node& node);

}  // namespace ulpscope::ops
