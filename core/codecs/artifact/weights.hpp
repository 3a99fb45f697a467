#pragma once

// A node's weights, as words or as decimals.

#include <optional>
#include <string>

#include "codecs/json/field.hpp"
#include "codecs/json/writer.hpp"
#include "graph/program.hpp"
#include "ops/operator.hpp"

namespace ulpscope::artifact {

/// The keys under which a weight stands.
struct WeightKeys {
  std::string decimals;
  /// Empty for a weight that has no such key.
  std::string words;
  std::string dtype;

  static WeightKeys of(const WeightSpec& spec);
};

/// Words win over decimals, but only in a typed artifact. No result means that neither is there,
/// or that the node's type has no values to examine.
std::optional<Weight> read_weight(const Record& record, const WeightKeys& keys,
                                  const WeightSpec& spec, const Node& node, bool is_typed);

void write_weight(ObjectWriter& writer, const WeightSpec& spec, const Tensor& value);

}  // namespace ulpscope::artifact
