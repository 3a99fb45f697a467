#pragma once

// Choosing the nodes to cut out.

#include <cstdint>
#include <span>
#include <vector>

#include "precision/apply.hpp"

namespace ulpscope::extract {

/// By origin.
using Members = std::vector<bool>;

enum class Place : std::uint8_t {
  outside,
  /// Only its value is needed. It is then the one node of its origin that is not outside.
  border,
  inside,
};

struct Outline {
  /// By declared node.
  std::vector<Place> places;
  NodeIds outputs;

  friend bool operator==(const Outline&, const Outline&) = default;
};

/// These origins, and all that lie on a way from one of them to the node.
Members members_between(const Program& program, std::span<const OriginId> sources, NodeId end);

/// The members' results that no member reads.
NodeIds loose_ends(const Program& program, const Planned& planned, const Members& members);

/// Goes back from the outputs for as long as nodes are members, and then `reach` steps further.
/// Inputs, constants and broadcasts are taken in as well, since that only makes a cut smaller.
Outline outline_of(const Program& program, const Planned& planned, Members members,
                   const NodeIds& outputs, int reach = 0);

}  // namespace ulpscope::extract
