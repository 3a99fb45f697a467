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

using Kernel = std::function<Tensor(const Call&)>;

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

/// What a kernel does beyond reading its operands and writing its result.
struct KernelLoop {
  /// How many go into each element of the result.
  Index terms = 0;
  /// Calls of the arithmetic that must follow one another.
  Index steps = 0;
};

/// An operand that holds indices, and the extents of the axes that they index.
struct Indexing {
  std::size_t operand;
  Shape extents;
  /// Whether each index picks one row of a table, and is clamped to it.
  bool picks_rows = false;
};

/// Which operands must be positive: all, the second, or all if the result must be.
enum class Positive : std::uint8_t { none, operands, divisor, like_result };

enum class PicksFrom : std::uint8_t { none, first, all_but_first, all };

struct Tracer;

/// All that is true of one operator: plans, analysis and limits ask here, and keep no lists.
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
  Kernel kernel;
  /// A kernel is not called for an empty result, unless it raises flags even then.
  bool computes_when_empty = false;
  /// The kernel takes a deferred operand a piece at a time. Others but views get theirs loaded.
  bool reads_in_pieces = false;
  /// Whether an elementwise kernel fails on some values. Its work is then never put off.
  bool (*may_stop)(const Node&) = nullptr;

  /// The kernel gives each element from the operands' elements at the same place, whatever their
  /// one shape. So it can stand in a region, which runs on many scalars at once.
  bool is_elementwise = false;
  /// Each word of the result is a word of an operand, so the node rounds nothing.
  bool only_moves = false;
  /// Those words are the first operand's, or padding, and their values have no say in their order.
  bool is_view = false;
  /// All that it does is to change its operand's element type.
  bool converts = false;
  /// The file fixes the words, which no setting of a plan's arithmetic changes.
  bool is_fixed = false;
  /// The result depends on the types themselves, so a plan must leave them as declared.
  bool keeps_types = false;
  /// Whether this operand starts a reduction or pads its windows. It is often an infinity, which a
  /// plan must not round to a NaN.
  bool (*is_initial_value)(const Node&, std::size_t operand) = nullptr;

  /// The kernel calls `sum` or `contract`, unless a `combiner` names another operation. So
  /// `accumulate=` and `order=` reach it.
  bool sums = false;
  /// Of a matrix product or convolution: the axes that it sums over, ending with the one along
  /// which blocks lie. A stored weight counts as operand 1. Of an image they are the channels
  /// alone.
  Indices (*summed_axes)(const Node&, std::size_t operand, Index rank) = nullptr;
  /// The product slides a kernel over its first operand.
  bool convolves = false;
  /// It is linear in each operand, so the reference gives it quantised integers unrounded.
  bool is_linear = false;
  /// The bits of precision that it leaves, if it is a rounding that the reference passes through.
  std::optional<int> (*rounds_to)(const Node&) = nullptr;
  /// It is on the float32 list of PyTorch 2.10's ATen/autocast_mode.h.
  bool autocasts_to_float32 = false;
  /// For the limit on work, and for the multiply-adds of a product.
  KernelLoop (*loop)(const Check&) = nullptr;
  /// Narrows what it reads for a piece of its result. Without one, only an elementwise node is cut.
  void (*footprint)(Tracer&) = nullptr;
  // For random inputs that make sense.
  Positive positive = Positive::none;
  Indexing (*indexing)(const Check&) = nullptr;

  // For verdicts.
  /// It picks among the values of these operands, which may as well lie between the integers.
  PicksFrom picks_from = PicksFrom::none;
  /// A view whose elements stay in their order.
  bool keeps_order = false;
  bool compares = false;
  bool is_logarithm = false;
  /// Where its result may be places among scores: the axis that they lie along.
  std::optional<Index> (*choice_axis)(const Node&, Index rank) = nullptr;
};

using Operators = std::vector<Operator>;

}  // namespace ulpscope
