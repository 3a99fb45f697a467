#pragma once

// A module as it is written. Every view lies in the file's text, and values stay unread there
// until someone asks for them.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/stablehlo/types.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope::stablehlo::syntax {

/// An attribute or a keyword. The fields of `#stablehlo.dot<...>` and its like are entries too.
struct Entry {
  std::string_view name;
  std::string_view value;
};

using Entries = std::vector<Entry>;

std::optional<std::string_view> find(const Entries& entries, std::string_view name);

/// `%r`, `%r#1` where it is used, or `%r:2` where it is defined.
struct Name {
  std::string_view name;
  /// Which of several results is used, or how many are defined.
  Index number = 0;
};

struct Argument {
  std::string_view name;
  Type type;
  Entries attributes;
  /// What `loc` holds, in its parentheses. It may be empty.
  std::string_view source;
};

struct Operation;

struct Block {
  std::vector<Argument> arguments;
  std::vector<Operation> operations;
  /// The closing brace.
  std::string_view end;
};

struct Operation {
  /// In today's spelling, with its dialect.
  std::string name;
  std::string_view spelling;
  /// From the first result to the last type.
  std::string_view text;
  std::string_view source;
  std::vector<Name> results;
  std::vector<Name> operands;
  Entries attributes;
  std::vector<Block> regions;
  /// Both are empty where an operation has a syntax of its own that ulpscope does not know.
  Types operand_types;
  Types result_types;

  [[nodiscard]] Index named_result_count() const;
  [[nodiscard]] bool is_return() const {
    return name == "func.return" || name == "stablehlo.return";
  }
};

struct Function {
  std::string name;
  std::string_view spelling;
  bool is_private = false;
  Types result_types;
  /// A declaration has none.
  std::optional<Block> body;
};

/// A blob that `dense_resource` names.
struct Resource {
  std::string_view string;
  /// By element type and count. Any number of constants may name one blob, and they share these.
  mutable std::map<std::pair<std::string, Index>, Tensor> decoded;
};

struct Module {
  std::vector<Function> functions;
  /// Such as `#loc3`, and what it stands for.
  std::map<std::string_view, std::string_view> aliases;
  std::map<std::string, Resource> resources;
};

/// It calls `fail` at the first place where the text is not a module.
Module parse(Scanner scanner);

/// Of `@f`, `@"f"` or `"f"`.
std::string symbol_name(std::string_view token);

}  // namespace ulpscope::stablehlo::syntax
