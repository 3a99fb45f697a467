#pragma once

// What it takes to define an operator. A file to a family holds the definitions, and
// ops/table.hpp names them all.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/diagnostic.hpp"
#include "graph/program.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {

/// What a rule sees: a node whose attributes and parent count are known to be right.
struct Check {
  const Node& node;
  /// The operation as the user's file spells it, for messages.
  std::string_view name;
  std::span<const TensorType> operands;

  [[nodiscard]] const Shape& shape(std::size_t operand = 0) const {
    return operands[operand].shape;
  }
  [[nodiscard]] const ElementType& element(std::size_t operand = 0) const {
    return operands[operand].element;
  }
};

/// What a kernel sees: a node that passed the checker and can run.
struct Call {
  const Node& node;
  std::span<const Tensor> operands;
  const Weights& weights;
  Arithmetic& arithmetic;

  [[nodiscard]] const Tensor& operand(std::size_t index = 0) const { return operands[index]; }
  [[nodiscard]] const Tensor& weight(std::string_view name) const {
    return weights.find(name)->second.value;
  }
  [[nodiscard]] const ElementType& element() const { return node.type.element; }
  [[nodiscard]] const Shape& shape() const { return node.type.shape; }
};

enum class AttributeType : std::uint8_t {
  boolean,
  /// From 0 to 2^53.
  natural,
  /// A natural for which all huge values mean the same, such as a stride. It saturates.
  bound,
  /// A natural modulo 2^64.
  seed,
  /// From -2^53 to 2^53.
  integer,
  naturals,
  bounds,
  integers,
  /// One of `AttributeSpec::choices`.
  choice,
  text,
  /// A bool tensor.
  mask,
  tensor,
  signature,
  region,
};

struct AttributeSpec {
  std::string_view name;
  AttributeType type;
  bool is_optional = false;
  std::vector<std::string> choices;
};

struct WeightSpec {
  std::string_view name;
  Shape shape;
  bool is_optional = false;
  /// A number such as `eps` is held in float64, and rounded by the kernel. Any other weight has
  /// the node's element type.
  bool is_setting = false;

  [[nodiscard]] TensorType type(const Node& node) const {
    return {is_setting ? formats::float64 : node.type.element, shape};
  }
};

struct ParentCount {
  static constexpr std::size_t unlimited = SIZE_MAX;

  std::size_t least = 0;
  std::size_t most = least;
};

/// The element types for which an operator has a kernel.
enum class Domain : std::uint8_t { floats, numbers, all };

/// Rules call `fail` on a node that breaks them, and kernels on a value outside their domain.
struct Operator {
  /// Those that the artifact format lacks begin with "ulpscope.", and are saved as calls.
  std::string_view kind;
  /// A few letters, for where the kind is too long.
  std::string_view tag;
  std::string_view description;
  ParentCount parents;
  std::vector<AttributeSpec> attributes;
  Domain domain = Domain::floats;

  /// The shape that the node must have.
  Shape (*shape_rule)(const Check&) = nullptr;
  /// Without one, every parent must have the node's element type.
  void (*type_rule)(const Check&) = nullptr;
  /// The node's record in the payload. The shape rule has passed.
  std::vector<WeightSpec> (*weights)(const Check&) = nullptr;
  /// Fails on a valid node that cannot run, for reasons beyond `domain` and missing weights.
  void (*run_rule)(const Check&) = nullptr;
  std::function<Tensor(const Call&)> kernel;
  /// A kernel is not called for an empty result, unless it raises flags even then.
  bool computes_when_empty = false;

  /// The kernel gives each element from the operands' elements at the same place, whatever their
  /// one shape. So it can stand in a region, which runs on many scalars at once.
  bool is_elementwise = false;
  /// Each word of the result is a word of an operand, so the node rounds nothing.
  bool only_moves = false;
  /// The result depends on the types themselves, so a plan must leave them as declared.
  bool keeps_types = false;
  /// Whether this operand starts a reduction or pads its windows. It is often an infinity, which a
  /// plan must not round to a NaN.
  bool (*is_initial_value)(const Node&, std::size_t operand) = nullptr;
};

using Operators = std::vector<Operator>;

}  // namespace ulpscope
