#pragma once

// What a plan gives each node of one file.

#include <string>
#include <vector>

#include "graph/program.hpp"
#include "precision/plan.hpp"

namespace ulpscope {

struct Treatment {
  Precision precision;
  bool is_kept = false;
  /// Those of the node's own weights that are kept, such as "bias".
  std::vector<std::string> kept_weights;
  /// From calibration, for each activation that the node's products read.
  std::vector<ValueRange> ranges;
  /// Whether a quantiser of the file's own, such as QuantizeLinear, hands its values on unrounded.
  bool is_unquantised = false;
  /// Whether operands that are stored wider are first rounded to the node's own format.
  bool rounds_operands = true;
  /// For a region, all of which is inside one node.
  bool stores_working_format = false;
  /// For experiments: every format keeps its precision, but gains far more range.
  bool has_extended_range = false;

  // Each takes the format that the file declares for a value.
  /// Between nodes.
  [[nodiscard]] Format stored(const Format& declared) const;
  /// Inside the node.
  [[nodiscard]] Format working(const Format& declared) const;
  [[nodiscard]] Format weight(const Format& declared, const std::string& name) const;

  [[nodiscard]] ArithmeticSettings arithmetic() const;
  /// For an operand of a product. `activation` counts those before it that are no weights.
  [[nodiscard]] std::optional<Quantisation> quantisation(bool is_weight,
                                                         std::size_t activation = 0) const;
  /// For a table of embeddings that the node picks rows from.
  [[nodiscard]] std::optional<Quantisation> table_quantisation() const {
    return precision.reaches_tables ? quantisation(true) : std::nullopt;
  }

  friend bool operator==(const Treatment&, const Treatment&) = default;
};

/// Indexed by origin.
using Treatments = std::vector<Treatment>;

/// It throws `ArgumentError` if the plan names a node, scope or operator that the program lacks, or
/// keeps a node that has nothing to do with floats.
Treatments treatments_of(const Program& program, const Plan& plan);

}  // namespace ulpscope
