#include "analysis/weight_storage.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "ops/table.hpp"
#include "precision/quantisation_spelling.hpp"
#include "precision/weight_roles.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

bool hands_weight_on(const Program& program, const Node& node) {
  return !node.parents.empty() && (operator_of(node).is_view || is_conversion(node)) &&
         program.nodes[node.parents[0]].type.element.is_float();
}

class WeightFinder {
 public:
  explicit WeightFinder(const Program& program) : program_{program}, roles_{program} {}

  std::vector<ReadWeight> find() && {
    for (NodeId id = 0; id < program_.nodes.size(); ++id) {
      const Node& node = program_.nodes[id];
      const bool hands_on = hands_weight_on(program_, node);
      holders_.push_back(hands_on ? holders_[node.parents[0]] : id);
      is_read_plainly_.push_back(false);
      for (std::size_t operand = hands_on ? 1 : 0; operand < node.parents.size(); ++operand) {
        if (!add_operand(node, operand)) {
          is_read_plainly_[holders_[node.parents[operand]]] = true;
        }
      }
      add_own_weight(id);
    }
    for (const NodeId output : program_.outputs) {
      is_read_plainly_[holders_[output]] = true;
    }
    for (ReadWeight& weight : weights_) {
      weight.has_plain_reader = !weight.is_own && is_read_plainly_[weight.holder];
    }
    return std::move(weights_);
  }

 private:
  /// It gives false for what is no stored weight.
  bool add_operand(const Node& node, std::size_t operand) {
    const TensorType& type = program_.nodes[node.parents[operand]].type;
    const NodeId holder = holders_[node.parents[operand]];
    const Node& source = program_.nodes[holder];
    const bool is_stored = source.kind == "input" || !program_.weights_of(holder).empty();
    if (!type.element.is_float() || !source.parents.empty() || !is_stored) {
      return false;
    }
    if (reads_table(program_, node)) {
      add_read(holder, {node.origin, type.shape, {table_line_axis}, true});
      return true;
    }
    if (!is_product(node) || operand > 1 || !roles_.is_weight(node, operand) ||
        !roles_.has_weight(node)) {
      return false;
    }
    add_read(holder, {node.origin, type.shape,
                      operator_of(node).summed_axes(node, operand, type.shape.rank())});
    return true;
  }

  void add_own_weight(NodeId id) {
    const Node& node = program_.nodes[id];
    const Weights& own = program_.weights_of(id);
    const auto weight = own.find("weight");
    if (weight != own.end() && is_product(node) && node.type.element.is_float()) {
      const Shape& shape = weight->second.value.shape();
      add_read(id, {node.origin, shape, operator_of(node).summed_axes(node, 1, shape.rank())});
    }
  }

  void add_read(NodeId holder, WeightRead read) {
    const auto [place, is_new] = places_.try_emplace(holder, weights_.size());
    if (is_new) {
      const Node& node = program_.nodes[holder];
      ReadWeight weight{.holder = holder,
                        .origin = node.origin,
                        .declared = node.type.element.format(),
                        .count = node.type.shape.element_count(),
                        .is_argument = node.kind == "input",
                        .is_own = is_product(node)};
      if (!weight.is_argument) {
        const Weight& held = program_.weights_of(holder).at(weight.is_own ? "weight" : "value");
        weight.count = without_repeats(held.value).element_count();
      }
      weights_.push_back(std::move(weight));
    }
    weights_[place->second].reads.push_back(std::move(read));
  }

  const Program& program_;
  WeightRoles roles_;
  // Both by node id.
  NodeIds holders_;
  std::vector<bool> is_read_plainly_;
  std::map<NodeId, std::size_t> places_;
  std::vector<ReadWeight> weights_;
};

double rounded_up(Index extent, Index length) {
  return std::ceil(static_cast<double>(extent) / static_cast<double>(length));
}

double scale_count(const WeightRead& read, const Quantisation& quantisation) {
  const Shape& shape = read.shape;
  const Indices others = shape.other_axes(read.axes);
  const Index length = quantisation.group_length();
  if (length == 0 || read.axes.empty()) {
    const bool is_by_line = quantisation.scaling == Scaling::channel || length > 0;
    const Index shared = quantisation.scaling == Scaling::none ? 0 : 1;
    return static_cast<double>(is_by_line ? shape.at(others).element_count() : shared);
  }
  auto count = static_cast<double>(shape.element_count());
  const auto share_along = [&](Index axis) {
    count = count / static_cast<double>(shape[axis]) * rounded_up(shape[axis], length);
  };
  share_along(read.axes.back());
  if (quantisation.has_tiles && !others.empty()) {
    share_along(others.back());
  }
  return count;
}

double quantised_bytes(const WeightRead& read, const Quantisation& quantisation) {
  const int width = quantisation.element == nf4() ? 4 : quantisation.element.width();
  const bool has_two_levels = quantisation.scaling == Scaling::nvfp4;
  const int scale_width = quantisation.is_mx() || has_two_levels ? 8 : 32;
  const int zero_width = quantisation.has_zero_point() ? width : 0;
  const double bits = (static_cast<double>(read.shape.element_count()) * width) +
                      (scale_count(read, quantisation) * (scale_width + zero_width)) +
                      (has_two_levels ? 32 : 0);
  return bits / 8;
}

}  // namespace

std::vector<ReadWeight> find_read_weights(const Program& program) {
  return WeightFinder{program}.find();
}

double stored_bytes(const ReadWeight& weight, const Treatments& treatments) {
  struct Copy {
    double elements = 0;
    double bytes = 0;
  };
  std::map<std::string, Copy> copies;
  bool is_also_plain = weight.has_plain_reader;
  for (const WeightRead& read : weight.reads) {
    const Treatment& reader = treatments[read.reader];
    const auto quantisation =
        read.is_table ? reader.table_quantisation() : reader.quantisation(true);
    if (!quantisation || read.shape.element_count() == 0) {
      is_also_plain = true;
      continue;
    }
    const Index line = read.shape.at(read.axes).element_count();
    Copy& copy = copies[text(spellings::spell(*quantisation), ' ', line)];
    copy.elements += static_cast<double>(read.shape.element_count());
    copy.bytes += quantised_bytes(read, *quantisation);
  }
  const Treatment& own = treatments[weight.origin];
  const Format plain =
      weight.is_own ? own.weight(weight.declared, "weight") : own.stored(weight.declared);
  const auto count = static_cast<double>(weight.count);
  double bytes = is_also_plain ? count * plain.width() / 8 : 0;
  for (const auto& [key, copy] : copies) {
    // Reads of different parts add up, and reads of the same elements do not.
    bytes += std::ceil(copy.bytes * std::min(count, copy.elements) / copy.elements);
  }
  return bytes;
}

}  // namespace ulpscope
