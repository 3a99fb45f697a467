#pragma once

#include <cstddef>
#include <optional>

#include "number/flags.hpp"
#include "tensor/contraction.hpp"
#include "tensor/settings.hpp"

namespace ulpscope::lanes {

bool can_contract(const Format& format);

/// A contraction under the default settings. With `goes_on`, each sum starts from the word that
/// `result` holds, which is the sum of earlier terms.
void contract(const Contraction& contraction, std::byte* result, Flags& flags,
              bool goes_on = false);

/// The same for one row of few terms in float32 or float64. It declines all else, and sums that are
/// not finite. It gives `flags`, and those that it raises.
std::optional<Flags> contract_short_sums(const Contraction& contraction, std::byte* result,
                                         Flags flags);

/// A contraction of 32-bit integers. It declines if an operand does not fit 16 signed bits.
[[nodiscard]] bool contract_short_integers(const Contraction& contraction, std::byte* result);

/// A contraction under any settings. Its operands are numbers of a narrow format, held as binary64,
/// and the accumulator is narrow too. `multiplies` is as for `OrderedSum`. It gives `flags`, and
/// those that it raises.
Flags contract_by_rule(const Contraction& contraction, const Format& accumulator,
                       const ArithmeticSettings& settings, bool multiplies, std::byte* result,
                       Flags flags);

}  // namespace ulpscope::lanes
