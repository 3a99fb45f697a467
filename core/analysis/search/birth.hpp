#pragma once

// A NaN or an infinity that is born from finite operands. A few elements fail, and what matters is
// what moved those, however the rest of the operand fares.

#include <optional>
#include <vector>

#include "analysis/inquiry.hpp"
#include "analysis/lost_margins.hpp"

namespace ulpscope {

struct Birth {
  OriginId origin;
  /// The operand that is furthest off where the node fails.
  struct Operand {
    OriginId origin;
    /// Unless the node mixes its operand's elements, as a softmax does.
    bool is_by_element;
    /// At the first element that fails.
    double reference;
    double planned;
    /// The nodes whose rounding moves the failing elements most.
    std::vector<Suspect> movers;
  };
  std::optional<Operand> operand;
};

Birth examine_birth(Inquiry& inquiry, OriginId origin);

struct MarginFault {
  LostMargin margin;
  /// Other constants that must be spared with it.
  std::vector<OriginId> accomplices;
  double error_if_spared;
};

/// A constant that was there to prevent this very failure, if sparing it does prevent it.
std::optional<MarginFault> find_margin_fault(Inquiry& inquiry, OriginId birthplace);

}  // namespace ulpscope
