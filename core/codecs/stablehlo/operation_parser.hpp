#pragma once

// Operations in their generic and pretty forms, and the blocks that hold them.

#include "codecs/stablehlo/syntax.hpp"

namespace ulpscope::stablehlo::syntax {

class OperationParser {
 public:
  explicit OperationParser(Scanner& scanner) : scanner_{scanner} {}

  Operation operation();
  /// From brace to brace. The arguments are those given, or else those of a label.
  Block block(std::vector<Argument> arguments = {});
  /// In parentheses.
  std::vector<Argument> arguments();
  /// Adds the entries of `{...}`, if that comes next.
  void dictionary(Entries& entries);
  /// Of a `loc(...)`, if that comes next.
  std::string_view source();

 private:
  void entry(Entries& entries);
  Name use();
  void count_values(Index count, std::string_view place);
  void generic_form(Operation& operation);
  void function_type(Operation& operation);

  // These are in pretty_forms.cpp.
  void pretty_form(Operation& operation);
  void items(Operation& operation);
  void keyword(Operation& operation, std::string_view name);
  void pretty_types(Operation& operation);
  void constant(Operation& operation);
  void reduce(Operation& operation);
  void loop(Operation& operation);
  void skip_unknown_form(Operation& operation);

  Scanner& scanner_;
  int depth_ = 0;
  Index value_count_ = 0;
};

/// Adds the dialect to `return` and `call`, and reads `mhlo` as `stablehlo`.
std::string full_name(std::string_view spelling);

}  // namespace ulpscope::stablehlo::syntax
