#pragma once

// Constants that keep a value off a pole or inside a domain, such as a clamp's bound just below 1
// before log(1 - p), and that no longer do once they are rounded. It takes no run to find them.

#include <string>
#include <vector>

#include "precision/treatment.hpp"

namespace ulpscope {

struct LostMargin {
  /// A stored number, or one that is computed from such numbers alone.
  OriginId constant;
  /// With the digits that tell it from `rounded`.
  std::string decimal;
  double rounded;
  Format format;
  /// It gives a NaN or an infinity for data that lies at the bound, or is 0 or 1.
  OriginId fails_in;
};

/// In the order computed.
std::vector<LostMargin> find_lost_margins(const Program& program, const Treatments& treatments);

}  // namespace ulpscope
