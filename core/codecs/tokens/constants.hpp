#pragma once

// Which constants are a model's structure, and which may be trained or come from its data. Files do
// not say, so a constant is structure only where that can be shown.

#include <string_view>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope::tokens {

// The reader labels constants with these, so that a skeleton is its own skeleton.
inline constexpr std::string_view setting_label = "a setting of an operator";
inline constexpr std::string_view stand_in_label = "random values";

class ConstantJudge {
 public:
  explicit ConstantJudge(const Program& program);

  /// Whether the `const` node spells out an operator's definition or attributes, such as the
  /// epsilon of a norm or the places of a resize, and is no tensor of the file.
  [[nodiscard]] bool is_setting(NodeId id) const;

  /// Whether the `const` node holds a number that formulas are written with, such as 0.5, 1e-5 or
  /// the root of a dimension, or else an index, a ramp of indices or a banded mask.
  [[nodiscard]] bool is_common(NodeId id, const Tensor& value) const;

 private:
  struct Uses {
    /// Its values reach an output other than by choosing among values.
    bool is_data = false;
    /// It is the tensor, scale or zero point of a quantising operator.
    bool is_quantised = false;
    bool is_exponent = false;
  };

  void find_uses();
  void gather_numbers();
  [[nodiscard]] bool is_common_number(NodeId id, double number, const ElementType& type) const;

  const Program& program_;
  /// By node.
  std::vector<Uses> uses_;
  /// Magnitudes, in rising order.
  std::vector<double> numbers_;
  Index largest_extent_ = 0;
};

}  // namespace ulpscope::tokens
