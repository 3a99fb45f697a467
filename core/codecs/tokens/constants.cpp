#include "codecs/tokens/constants.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "codecs/arrays/value.hpp"
#include "codecs/onnx/quantised_operations.hpp"
#include "codecs/splat.hpp"
#include "ops/branch.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"
#include "tensor/limits.hpp"

namespace ulpscope::tokens {
namespace {

using arrays::numbers_of;
using std::numbers::pi;

/// Those of activations, and the ends of the ranges that models clamp to.
const std::array everyday_numbers{0.25,
                                  1.0 / 3,
                                  0.5,
                                  2.0,
                                  3.0,
                                  6.0,
                                  1.0 / 6,
                                  pi,
                                  2 * pi,
                                  std::numbers::sqrt2,
                                  1 / std::numbers::sqrt2,
                                  std::sqrt(2 / pi),
                                  2 / std::sqrt(pi),
                                  std::numbers::ln2,
                                  0.044715,
                                  1.702,
                                  127.0,
                                  255.0,
                                  448.0,
                                  57344.0,
                                  65504.0,
                                  1e4,
                                  1e9,
                                  1e-2,
                                  1e-3};

/// Below and above these lie only the values of masks, and guards against a division by zero.
constexpr double tiny = 1e-30;
constexpr double huge = 1e30;

bool only_chooses(const Node& node, std::size_t operand) {
  if (is_one_of(node.kind, {"ulpscope.gather", "ulpscope.dynamic_slice"})) {
    return operand > 0;
  }
  if (is_one_of(node.kind, {"ulpscope.select", ops::branch_kind})) {
    return operand == 0;
  }
  return (node.kind == "ulpscope.dynamic_update_slice" && operand > 1) ||
         (node.kind == "ulpscope.scatter" && operand == node.parents.size() / 2);
}

/// 0, 1, 2, ... or the like, as positions are.
bool is_ramp(const std::vector<double>& numbers) {
  const auto breaks = [](double first, double second) { return second != first + 1; };
  return std::abs(numbers[0]) <= 2 && std::ranges::adjacent_find(numbers, breaks) == numbers.end();
}

/// Whether each diagonal of the one matrix has one value, and those form at most three bands.
bool is_banded(const std::vector<double>& numbers, const Shape& shape) {
  const Index columns = shape.back();
  const Index rows = shape.rank() > 1 ? shape[shape.rank() - 2] : 1;
  if (rows < 2 || columns < 2 || rows * columns != std::ssize(numbers)) {
    return false;
  }
  Index edges = 0;
  for (Index place = 1; place < rows * columns; ++place) {
    if (place < columns || place % columns == 0) {
      edges += numbers[place] != numbers[place - (place < columns ? 1 : columns)] ? 1 : 0;
    } else if (numbers[place] != numbers[place - columns - 1]) {
      return false;
    }
  }
  return edges <= 2;
}

/// Exporters keep the literals of a model's code as initializers too, but those are scalars, and
/// are not named as in "block.gate".
bool is_parameter(const Origin& origin, const Tensor& value) {
  const std::string name = name_text(origin.name);
  return origin.kind == "initializer" && value.element_type().is_float() &&
         (value.shape().rank() > 0 || (name.contains('.') && !name.contains('/')));
}

/// No weight is trained to an epsilon, or to the value of a mask.
bool is_extreme(double number) { return number <= -1e4 || (number > 0 && number < 2e-4); }

double number_at(const Tensor& value, Index place) {
  return numbers_of(Tensor::scalar(value.element_type(), value.at(place)))[0];
}

}  // namespace

ConstantJudge::ConstantJudge(const Program& program)
    : program_{program}, uses_(program.nodes.size()) {
  find_uses();
  gather_numbers();
}

void ConstantJudge::find_uses() {
  for (const NodeId output : program_.outputs) {
    uses_[output].is_data = true;
  }
  for (NodeId id = program_.nodes.size(); id-- > 0;) {
    const Node& node = program_.nodes[id];
    const Uses own = uses_[id];
    const bool quantises = is_quantised_operation(program_.origin_of(id).kind);
    const bool passes_on = find_operator(node.kind)->only_moves || node.kind == "ulpscope.convert";
    for (std::size_t operand = 0; operand < node.parents.size(); ++operand) {
      Uses& uses = uses_[node.parents[operand]];
      uses.is_data |= own.is_data && !only_chooses(node, operand);
      uses.is_quantised |= quantises || (passes_on && own.is_quantised);
      uses.is_exponent |= (node.kind == "pow" && operand == 1) || (passes_on && own.is_exponent);
    }
  }
}

/// The shapes are shared anyway, so what follows from them gives nothing away.
void ConstantJudge::gather_numbers() {
  std::set<Index> sizes;
  for (const Node& node : program_.nodes) {
    sizes.insert_range(node.type.shape);
    if (node.kind == "ulpscope.reduce") {
      const Shape& operand = program_.nodes[node.parents[0]].type.shape;
      sizes.insert(operand.at(node.list("dimensions")).element_count());
    } else if (node.kind == "ulpscope.reduce_window") {
      sizes.insert(Shape{node.list("window_dimensions")}.element_count());
    }
  }
  sizes.erase(0);
  numbers_.assign_range(everyday_numbers);
  for (const Index size : sizes) {
    largest_extent_ = size;
    const auto count = static_cast<double>(size);
    const double root = std::sqrt(count);
    numbers_.append_range(std::array{count, 1 / count, root, 1 / root, 1 / std::sqrt(root)});
  }
  // Epsilons.
  double power = 1e-4;
  while (power > tiny) {
    numbers_.push_back(power);
    power /= 10;
  }
  for (const int exponent : {-14, -23, -24, -52}) {
    numbers_.push_back(std::ldexp(1, exponent));
  }
  std::ranges::sort(numbers_);
}

bool ConstantJudge::is_setting(NodeId id) const {
  // Only ONNX has no text to point into. There a node's constants are those of its own lowering,
  // unless it holds a tensor or, like an early Clip, a range that may have been calibrated.
  const Origin& origin = program_.origin_of(id);
  const bool holds_values =
      is_one_of(origin.kind, {"const", "initializer", "Constant", "ConstantOfShape", "Clip"});
  return origin.label == setting_label || (!origin.location && !holds_values);
}

bool ConstantJudge::is_common_number(NodeId id, double number, const ElementType& type) const {
  const double size = std::abs(number);
  if (size == 0 || size == 1 || !std::isfinite(size)) {
    return true;
  }
  if (!type.is_float() && !uses_[id].is_data && size <= static_cast<double>(largest_extent_)) {
    return true;
  }
  // So few bits hold a quantised value, and nearly any of them is close to a common number.
  if (type.width() <= 8) {
    return false;
  }
  if (!type.is_float()) {
    const double end = std::ldexp(1, type.width() - (type.integer_format().is_signed ? 1 : 0));
    return size >= end - 1 || std::ranges::binary_search(numbers_, size);
  }
  // An exporter may have computed it in float32, and a plan may have rounded it.
  const double slack = std::max(std::ldexp(size, -std::min(type.format().precision(), 23)),
                                std::ldexp(0.5, type.format().least_exponent()));
  const auto nearest = std::ranges::lower_bound(numbers_, size - slack);
  return size < tiny || size > huge || (nearest != numbers_.end() && *nearest <= size + slack);
}

bool ConstantJudge::is_common(NodeId id, const Tensor& value) const {
  const Origin& origin = program_.origin_of(id);
  if (origin.label == stand_in_label || uses_[id].is_quantised) {
    return false;
  }
  if (value.element_count() == 0) {
    return true;
  }
  const ElementType& type = value.element_type();
  const auto is_common_here = [&](double number) { return is_common_number(id, number, type); };
  if (is_splat(value)) {
    const double number = number_at(value, 0);
    if (uses_[id].is_exponent && number == std::trunc(number)) {
      return true;
    }
    return is_common_here(number) && (is_extreme(number) || !is_parameter(origin, value));
  }
  // This spares a large weight from being widened.
  for (Index place = 0; place < std::min<Index>(value.element_count(), 3); ++place) {
    if (!is_common_here(number_at(value, place))) {
      return false;
    }
  }
  const Tensor distinct = without_repeats(value);
  if (!is_storable(distinct.shape(), sizeof(double))) {
    return false;
  }
  const std::vector<double> numbers = numbers_of(distinct);
  if (type.is_integer() && !uses_[id].is_data && is_ramp(numbers)) {
    return true;
  }
  const auto is_of_mask = [](double number) {
    return number == 0 || number == 1 || number <= -1e4;
  };
  return is_banded(numbers, distinct.shape()) && std::ranges::all_of(numbers, is_of_mask) &&
         std::ranges::all_of(numbers, is_common_here);
}

}  // namespace ulpscope::tokens
