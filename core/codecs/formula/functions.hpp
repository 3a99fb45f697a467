#pragma once

// What a formula can call. A file to a family holds the definitions.

#include <functional>
#include <optional>
#include <vector>

#include "codecs/formula/variables.hpp"

namespace ulpscope::formula {

/// What a function sees. Settings are its arguments that are no tensors, by their names.
struct Call {
  Graph& graph;
  Variables& variables;
  const Expression& expression;
  Values operands;
  /// Only a parameter with a star has more than one, and one that was left out or `None` has none.
  std::multimap<std::string_view, const Expression*> settings;
  /// How many calls of this function came before.
  Index ordinal = 0;

  [[nodiscard]] const Expression* find(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name, double otherwise = 0) const;
  [[nodiscard]] Index whole(std::string_view name, Index otherwise = 0) const;
  [[nodiscard]] Indices wholes(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  /// An operand as a float.
  [[nodiscard]] Value real(std::size_t operand = 0) const;
};

struct Function {
  /// For `operand_count`: the first argument is a list of tensors.
  static constexpr int list = -1;

  std::string_view name;
  /// As Python declares them, such as "x, axis=None".
  std::string_view parameters;
  std::string_view description;
  /// How many of the parameters, from the first, are tensors. One called `shape` never is.
  int operand_count = 0;
  /// Absent for those that the lowering knows by name, such as `range`.
  std::function<Value(const Call&)> lower;
};

using Functions = std::vector<Function>;

Functions elementwise_functions();
Functions elementary_functions();
Functions reduction_functions();
Functions shape_functions();
Functions source_functions();

/// Of one or two operands, which broadcast.
Function pointwise(std::string_view name, int count, std::string_view description,
                   std::function<Value(const Call&)> lower);
/// The same, where one operator of the graph does it all.
Function on_floats(std::string_view name, int count, std::string_view description,
                   std::string_view kind, const Attributes& attributes = {});

const Functions& functions();
const Function* find_function(std::string_view name);
/// Casts are functions too. It fails on an unknown name.
const Function& function_called(const Expression& call);

/// Matches the arguments to the parameters. The operands are moved from the settings to the result.
std::vector<const Expression*> bind_arguments(const Function& function, Call& call);

/// The format that a name or a call names, if any.
std::optional<Format> format_named(const Expression& expression);

/// Counted from 0. It may be given from the end.
Index checked_axis(Index axis, Index rank);
Shape checked_shape(const Indices& extents);

/// NumPy adds tensors of bools with "or", where a formula would count.
void refuse_two_masks(const Call& call);

Value as_float(const Value& x);
/// They stay as they are if they have one type, and otherwise become floats.
Values of_one_type(Values values);

/// Its name is that of the NumPy function that the operator stands for.
const Function& function_of_operator(std::string_view symbol, std::size_t operand_count);
Value cast(const Value& x, const Format& format, bool saturates);
/// Repeats along a new axis at `place`, and merges that with its neighbour `axis`.
Value repeated(const Value& x, Index axis, Index place, Index count);
Value flattened(const Value& x);
Value stack(const Values& pieces, Index axis);

// `subscripted` is an index expression, whose first operand has the value `x`.
Value read_part(const Value& x, const Expression& subscripted, Variables& variables);
Bounds bounds_of_part(const Shape& shape, const Expression& subscripted, Variables& variables);
Value with_part(const Value& x, const Expression& subscripted, Variables& variables,
                const Value& part);

}  // namespace ulpscope::formula
