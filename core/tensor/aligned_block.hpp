#pragma once

// One step of a device's sum, term by term, as an explanation shows it.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tensor/scalar_operation.hpp"

namespace ulpscope {

struct AlignedTerm {
  enum class Role : std::uint8_t { running_sum, product, sum, result };
  static constexpr auto role_names =
      std::to_array<std::string_view>({"running-sum", "product", "sum", "result"});

  Role role;
  /// It is exact and finite.
  double value;
  /// The exponent of the last bit that the unit keeps of it.
  std::optional<int> last_kept;
  /// Of a product.
  std::optional<Index> term;
  std::vector<Element> factors;
};

struct AlignedBlock {
  std::string_view device;
  std::vector<AlignedTerm> rows;
  /// The result less the exact sum.
  double loss;
};

}  // namespace ulpscope
