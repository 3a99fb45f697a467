#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "engine/checker.hpp"

namespace ulpscope {

/// Gives the value of a node of the program so far, as some plan computes it.
using Decider = std::function<Tensor(const Program&, NodeId)>;

/// What a reader lowers its file with. It checks each node as it is added, infers its shape, and
/// can compute the value of any node that does not depend on an unknown argument.
///
/// Methods call `fail` on bad operands, and the reader names the origin. Only `add_declared`
/// reports by itself, and goes on. Any of them fails once the program is past a limit.
class Builder {
 public:
  /// The origins may grow as nodes are added. Errors are appended to `diagnostics`.
  /// With a decider, every argument has a value, and the program is right for no other.
  Builder(std::shared_ptr<const Origins> origins, Diagnostics& diagnostics, Decider decider = {});

  /// Of the nodes that are added from now on.
  void set_origin(OriginId origin) { origin_ = origin; }
  [[nodiscard]] OriginId origin() const { return origin_; }
  /// Does work whose nodes belong to a call or an iteration, inside the present one.
  template <class Work>
  auto within(const Frame& frame, const Work& work) {
    frame_ = std::make_shared<const Frame>(frame.holder, frame.iteration, frame_);
    const FrameExit exit{frame_};
    return work();
  }
  [[nodiscard]] const Frame* frame() const { return frame_.get(); }

  [[nodiscard]] const Program& program() const { return checker_.program(); }
  /// False for a faulty node whose type is not known.
  [[nodiscard]] bool has_type(NodeId id) const { return checker_.has_type(id); }
  // These give copies, because adding a node moves the others.
  [[nodiscard]] TensorType type_of(NodeId id) const { return program().nodes[id].type; }
  [[nodiscard]] Shape shape_of(NodeId id) const { return program().nodes[id].type.shape; }
  [[nodiscard]] ElementType element_of(NodeId id) const { return program().nodes[id].type.element; }

  /// The next argument. `value` has this type, and only `value_of` looks at it.
  NodeId input(const TensorType& type, std::optional<Tensor> value = std::nullopt);
  /// The next argument, which must have this value.
  NodeId assumed_input(const Tensor& value);
  NodeId constant(Tensor value);

  /// A node whose shape its operator infers. Its element type is that of the first parent, unless
  /// one is given.
  NodeId add(std::string_view kind, NodeIds parents, Attributes attributes = {},
             std::optional<ElementType> element = std::nullopt);
  /// The same for an operator that takes its shape from the node, such as a broadcast.
  NodeId add_typed(std::string_view kind, NodeIds parents, Attributes attributes, TensorType type);
  /// A node with the type that the file declares, which the checker holds it to.
  NodeId add_declared(std::string_view kind, NodeIds parents, Attributes attributes,
                      TensorType type);
  /// Stands in for a node whose fault the caller has reported.
  NodeId add_faulty(const std::optional<TensorType>& type = std::nullopt);

  /// A program on scalars of these types, for an attribute. `body` returns its results.
  Region region(const std::vector<ElementType>& arguments,
                const std::function<NodeIds(Builder&, const NodeIds&)>& body) const;

  /// Whether the node's value is the same for all arguments.
  [[nodiscard]] bool is_constant(NodeId id) const { return knowledge_[id] == Knowledge::constant; }
  /// Whether the node or one that it depends on is at fault.
  [[nodiscard]] bool is_faulty(NodeId id) const { return knowledge_[id] == Knowledge::faulty; }

  /// The node's value at the declared types, unless it is faulty or depends on an argument that
  /// has no value. Each argument that goes into it is recorded in the program as assumed.
  std::optional<Tensor> value_of(NodeId id);

  /// The same by the decider, if there is one. It has the node's declared type.
  std::optional<Tensor> decided_value_of(NodeId id);

  /// The floats that go into a value: none, only constants, or some that depend on arguments.
  enum class Floats : std::uint8_t { none, constants, data };
  [[nodiscard]] Floats floats_behind(NodeId id) const { return floats_[id]; }

  /// To be called before a reader makes or reads a list of this many numbers.
  void spend_entries(Index count);

  /// There is a result only if `diagnostics` holds no error at all.
  std::optional<CheckedProgram> finish(NodeIds outputs) &&;

 private:
  /// A node is no better known than any of its parents.
  enum class Knowledge : std::uint8_t { constant, given, unknown, faulty };

  struct FrameExit {
    std::shared_ptr<const Frame>& frame;
    ~FrameExit() { frame = frame->outer; }
  };

  [[nodiscard]] std::set<NodeId> missing_values(NodeId id) const;
  void check_work() const;
  void compute(NodeId id);
  void forget_oldest_values();

  Diagnostics& diagnostics_;
  Checker checker_;
  Decider decider_;
  OriginId origin_ = 0;
  std::shared_ptr<const Frame> frame_;
  NodeIds inputs_;
  std::vector<Knowledge> knowledge_;
  std::vector<Floats> floats_;
  std::map<NodeId, Tensor> arguments_;
  /// Whether a value has been computed from an argument of the caller's, and not of the file's.
  bool has_begun_run_ = false;

  Index size_ = 0;
  Index work_ = 0;
  Index entries_ = 0;

  std::map<NodeId, Tensor> values_;
  /// The keys of `values_` in the order computed, and the bytes that they may hold.
  std::deque<NodeId> computed_;
  Index computed_bytes_ = 0;
};

}  // namespace ulpscope
