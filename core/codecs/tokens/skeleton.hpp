#pragma once

// A program's structure as postorder tokens, and the stack parser that rebuilds it.
//
// Beside its stack the parser keeps a table of finished nodes, which begins with the inputs. The
// tokens of a node push exactly that node, leave the stack below alone, and only append to the
// table. So the tokens of the outputs, one after another, leave just the outputs.

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope::tokens {

/// A node without its parents. It pops `arity` nodes, the last operand on top, and pushes one.
struct Operation {
  /// With no parents and no origin.
  Node node;
  std::size_t arity = 0;
  /// One that is erased has no value.
  std::map<std::string, std::optional<Tensor>> weights;
  /// Whether it is a constant that is kept only because an operator's lowering made it.
  bool is_setting = false;
};

/// Pushes a node of the table again.
struct Reference {
  std::size_t index = 0;
};

using Token = std::variant<Operation, Reference>;

struct Skeleton {
  std::vector<Operation> inputs;
  std::vector<Token> tokens;
};

/// The inputs, and the nodes that the outputs reach. Every value that may be trained, or may be an
/// input, is erased.
Skeleton skeleton_of(const Program& program);

class StackParser {
 public:
  struct Entry {
    Operation operation;
    /// Places in the table.
    NodeIds parents;
  };

  explicit StackParser(const std::vector<Operation>& inputs);

  /// It calls `fail` on too short a stack or a reference past the table, and then changes nothing.
  void read(const Token& token);

  [[nodiscard]] const std::vector<Entry>& table() const { return table_; }
  [[nodiscard]] const NodeIds& stack() const { return stack_; }

 private:
  std::vector<Entry> table_;
  NodeIds stack_;
};

}  // namespace ulpscope::tokens
