#pragma once

#include <cstddef>

#include "number/flags.hpp"
#include "tensor/contraction.hpp"
#include "tensor/lanes/bounds.hpp"

namespace ulpscope::lanes {

/// What the bounds on a tile's operands and sums leave possible.
struct Risks {
  /// It may raise these.
  Flags flags;
  /// No finite product, and no finite sum, is larger than these.
  double largest_product;
  double largest_sum;
  /// The same for the sums before the tile adds to them.
  double largest_start;
  /// Whether an operand or a sum is infinite already.
  bool has_infinity;
  /// Whether everything is finite and no product is rounded. Once `inexact` is raised it is false.
  bool has_exact_products;
};

class RiskAssessor {
 public:
  explicit RiskAssessor(const Format& format);

  /// Of adding so many products to the sums. It leaves `has_exact_products` false.
  [[nodiscard]] Risks assess(const Bounds& lhs, const Bounds& rhs, std::size_t terms,
                             const Bounds& sums) const;

 private:
  double largest_;
  double smallest_normal_;
};

/// All that a sum of products can raise.
inline constexpr Flags flags_of_sums =
    Flags::inexact | Flags::underflow | Flags::overflow | Flags::invalid;

/// Those that a whole contraction may raise, starting from zero. The windows of a convolution
/// overlap, so one look at its operands is far quicker than a look at each panel. Of any other
/// contraction it says that it may raise all.
Flags possible_flags(const Contraction& contraction);

}  // namespace ulpscope::lanes
