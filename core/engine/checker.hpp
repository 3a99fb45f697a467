#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"
#include "ops/operator.hpp"

namespace ulpscope {

/// Checks a program as its nodes are added, and allocates no tensor to do so.
///
/// It goes on past an error, and no error follows from another. A node at fault may have been
/// meant to have the type that it declares or the one that its operands give it, and its children
/// pass if they agree with either. Children of a node that has no type are not checked.
class Checker {
 public:
  /// The origins may grow as nodes are added. Errors are appended to `diagnostics`.
  Checker(std::shared_ptr<const Origins> origins, Diagnostics& diagnostics);

  /// The nodes so far.
  [[nodiscard]] const Program& program() const { return program_; }

  NodeId add(Node node);
  /// Stands in for a node whose fault the caller has reported, with its type if that is known.
  NodeId add_faulty(OriginId origin, const std::optional<TensorType>& type);

  [[nodiscard]] bool has_type(NodeId id) const { return states_[id].has_type; }
  /// Whether the node has the shape that its rule gives, so that its weights can be judged.
  [[nodiscard]] bool has_sound_shape(NodeId id) const { return states_[id].has_sound_shape; }

  /// Adds to the payload of a node whose shape is sound.
  void attach(NodeId id, std::string_view name, Weight weight);

  /// Records that the program is right only for this value of an input, which has its type.
  void assume(NodeId input, Tensor value) {
    program_.nodes[input].attributes.set("assumed", std::move(value));
  }

  /// Checks the interface. There is a result only if `diagnostics` holds no error at all.
  std::optional<CheckedProgram> finish(NodeIds inputs, NodeIds outputs) &&;

 private:
  struct State {
    bool has_type = false;
    bool has_sound_shape = false;
    /// What the operands give a node at fault, where that is not what it declares.
    std::optional<TensorType> implied;
  };

  State check(const Node& node);
  Diagnostics apply_rules(const Operator& definition, const Check& check, State& state) const;
  void check_interface();
  void report(Diagnostic fault, OriginId origin);

  Program program_;
  std::vector<State> states_;
  Diagnostics& diagnostics_;
};

/// Checks a whole program, such as the result of a rewrite.
Outcome<CheckedProgram> check(Program program);

}  // namespace ulpscope
