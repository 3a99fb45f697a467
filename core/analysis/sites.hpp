#pragma once

// What a plan can keep in float32, and what keeping it costs.

#include <span>
#include <string>
#include <vector>

#include "precision/treatment.hpp"

namespace ulpscope {

/// A node of the file, one of its own weights, or the values that it would quantise.
struct Site {
  OriginId origin;
  /// Empty for the node itself.
  std::string weight;

  [[nodiscard]] bool is_quantiser() const { return weight == unquantised_part; }
};

/// The weights of a node other than a constant, without settings such as `eps`.
std::vector<std::string> own_weights(const Program& program, NodeId id);

/// As `Plan::keep` has it.
std::string name_of(const Origins& origins, const Site& site);

/// Every site that has to do with floats: the file's quantisers and then the rest, in each part the
/// nearest to the suspects first. A wide value helps only as far as it is handed on, so a step
/// toward the outputs counts as shorter than one back.
std::vector<Site> sites_near(const Program& program, std::span<const OriginId> suspects);

struct Cost {
  /// Constants and weights, each in the format that it is stored in, with any scales.
  double weight_bytes = 0;
  /// Of products and convolutions.
  double multiply_adds = 0;
  double kept_multiply_adds = 0;
};

Cost cost_of(const Program& program, const Treatments& treatments);

}  // namespace ulpscope
