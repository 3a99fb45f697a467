#pragma once

// What names stand for, and the numbers that are known without a run: sizes, axes and counts.

#include <map>
#include <optional>

#include "codecs/formula/graph.hpp"

namespace ulpscope::formula {

struct Variable {
  std::optional<Value> value;
  /// What it is as a size or an index, where no plan rounds it.
  std::optional<double> number;
  /// A number gets its node when it is first computed with, so a mere size is no constant.
  std::optional<std::pair<Site, Tensor>> pending;
  /// Of a list that `append` adds to. Its `value` is then their stack, once that has been needed.
  std::optional<Values> items;
  bool is_faulty = false;
};

/// Abandons a statement that reads a variable whose own fault has been reported.
struct FollowsFault {};

class Variables {
 public:
  void set(std::string_view name, Variable variable) {
    variables_.insert_or_assign(name, std::move(variable));
  }
  [[nodiscard]] bool has(std::string_view name) const { return variables_.contains(name); }
  /// It fails on an unknown name.
  Variable& at(const Expression& name);

  /// Computed in float64, as Python would. No result means that it takes a run to know.
  std::optional<double> known_number(const Expression& expression);
  // These fail where that is so.
  double number(const Expression& expression);
  Index whole(const Expression& expression);
  /// Of a tuple, one number, or the shape of a variable.
  Indices wholes(const Expression& expression);

 private:
  std::optional<Shape> known_shape(const Expression& call);

  std::map<std::string_view, Variable> variables_;
};

/// Whether it is `len(x)`, `x.size` or `x.shape[i]`.
bool is_measure(const Expression& expression);

}  // namespace ulpscope::formula
