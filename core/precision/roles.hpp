#pragma once

// The part that each value of a program plays, as far as plans care.

#include <cstddef>
#include <string_view>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

class Roles {
 public:
  explicit Roles(const Program& program);

  /// Whether the operand comes from an earlier step of the same node of the file.
  [[nodiscard]] bool is_inner(const Node& node, std::size_t operand) const;
  /// Whether the operand is an infinite constant that starts a reduction or pads its windows.
  [[nodiscard]] bool is_identity(const Node& node, std::size_t operand) const;

  /// Whether the value leaves its node of the file, and so is stored.
  [[nodiscard]] bool is_result(NodeId id) const { return is_result_[id]; }
  /// As `find_word_sources` gives it.
  [[nodiscard]] NodeId word_source(NodeId id) const { return word_sources_[id]; }

 private:
  const Program& program_;
  /// By origin: the kind of its last node.
  std::vector<std::string_view> last_kinds_;
  NodeIds word_sources_;
  std::vector<bool> is_result_;
};

}  // namespace ulpscope
