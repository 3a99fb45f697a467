#pragma once

// What names stand for, and the numbers that are known without a run: sizes, axes and counts.

#include <map>
#include <optional>

#include "codecs/formula/aliases.hpp"
#include "codecs/formula/graph.hpp"
#include "codecs/formula/rewrites.hpp"

namespace ulpscope::formula {

struct Variable {
  std::optional<Value> value;
  /// What it is as a size or an index, where no plan rounds it.
  std::optional<double> number;
  /// A number gets its node when it is first computed with, so a mere size is no constant.
  std::optional<std::pair<Site, Tensor>> pending;
  /// Of a list that `append` adds to. Its `value` is then their stack, once that has been needed.
  std::optional<Values> items;
  // What Python would hold: see python_types.hpp.
  int list_depth = 0;
  bool is_integer = false;
  Aliases aliases;
  bool is_faulty = false;
};

/// Abandons a statement that reads a variable whose own fault has been reported.
struct FollowsFault {};

class Variables {
 public:
  Variables(std::string_view formula, bool is_upgrading);

  /// Whether the formula names NumPy. Its bare `sum` is then Python's, and it has arrays of
  /// integers.
  [[nodiscard]] bool is_python() const { return is_python_; }
  /// See rewrites.hpp.
  [[nodiscard]] bool is_upgrading() const { return is_upgrading_; }
  [[nodiscard]] std::string_view formula() const { return formula_; }

  void set(std::string_view name, Variable variable) {
    variables_.insert_or_assign(name, std::move(variable));
  }
  /// A name with a prefix, such as `np.e`, is never a variable.
  [[nodiscard]] bool knows(const Expression& name) const {
    return name.spelling == Expression::Spelling::bare && variables_.contains(name.word);
  }
  /// It fails on an unknown name.
  Variable& at(const Expression& name);
  Shape shape_of(const Expression& name);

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
  std::string_view formula_;
  bool is_python_;
  bool is_upgrading_;
};

/// Whether it is `len(x)`, `x.size` or `x.shape[i]`.
bool is_measure(const Expression& expression);

}  // namespace ulpscope::formula
