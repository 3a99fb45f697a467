#pragma once

// Which operands of a program's products are weights.

#include <cstddef>
#include <vector>

#include "graph/program.hpp"
#include "precision/precision.hpp"

namespace ulpscope {

/// Whether the node picks whole rows from a constant matrix of floats, as an embedding does.
bool reads_table(const Program& program, const Node& node);

/// A table's scales go by its rows, like those of the output layer that may be tied to it.
inline constexpr Index table_line_axis = 1;

class WeightRoles {
 public:
  explicit WeightRoles(const Program& program);

  /// A constant, or, in a module that takes its weights as arguments, the W of `x @ W` or `W @ h`.
  /// A part that a loop or an index picks from either counts too.
  [[nodiscard]] bool is_weight(const Node& product, std::size_t operand) const;
  /// The same, as this plan takes it.
  [[nodiscard]] bool is_weight(const Node& product, std::size_t operand,
                               const Precision& precision) const;
  /// Whether the product is a `W @ h` whose W the plan does not take for a weight. A plan that
  /// 0.1.0 may have stored keeps its bits, and there no first argument was one.
  [[nodiscard]] bool passes_over(const Node& product, const Precision& precision) const;

  /// Whether the product is a layer's, which applies a weight, and not one between activations, as
  /// in attention.
  [[nodiscard]] bool has_weight(const Node& product) const;

 private:
  [[nodiscard]] bool has_leading_weight(const Node& product) const;
  [[nodiscard]] bool is_weight_by_place(const Node& product, std::size_t operand) const;
  [[nodiscard]] bool is_weight_among_constants(const Node& product, std::size_t operand) const;
  /// Such as the zeros with which a loop's state begins.
  [[nodiscard]] bool is_filled(NodeId id) const;

  const Program& program_;
  std::vector<bool> is_constant_;
  /// By node id: whether a product has gone into the value.
  std::vector<bool> follows_product_;
  /// By node id: the node whose floats this one only picks, rearranges or converts.
  NodeIds sources_;
  std::vector<bool> is_leading_;
};

}  // namespace ulpscope
