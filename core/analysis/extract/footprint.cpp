#include "analysis/extract/footprint.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "ops/table.hpp"
#include "tensor/views.hpp"

namespace ulpscope::extract {
namespace {

/// Starts from whole tensors. Each rule narrows the axes that it can.
class Tracer {
 public:
  Tracer(const Program& program, NodeId id, const Box& wanted)
      : program_{program},
        node_{program.nodes[id]},
        weights_{program.weights_of(id)},
        wanted_{wanted},
        footprint_{.result = whole_box(node_.type.shape), .attributes = node_.attributes} {
    for (std::size_t operand = 0; operand < node_.parents.size(); ++operand) {
      footprint_.operands.push_back(whole_box(shape(operand)));
    }
  }

  Footprint run() && {
    if (const Rule rule = find_rule(); rule != nullptr && node_.type.shape.element_count() > 0) {
      (this->*rule)();
      restate_shapes();
    }
    return std::move(footprint_);
  }

 private:
  using Rule = void (Tracer::*)();

  [[nodiscard]] Rule find_rule() const {
    static const std::map<std::string_view, Rule> rules{
        {"input", &Tracer::source},
        {"const", &Tracer::source},
        {"detach", &Tracer::elementwise},
        {"gelu", &Tracer::elementwise},
        {"safe_log", &Tracer::elementwise},
        {"ulpscope.map", &Tracer::elementwise},
        {"broadcast_to", &Tracer::broadcast},
        {"ulpscope.broadcast", &Tracer::broadcast},
        {"permute", &Tracer::permutation},
        {"transpose", &Tracer::permutation},
        {"reshape", &Tracer::reshape},
        {"flatten", &Tracer::reshape},
        {"slice", &Tracer::slice},
        {"ulpscope.slice", &Tracer::strided_slice},
        {"concat", &Tracer::along_axis},
        {"softmax", &Tracer::along_axis},
        {"hard_masked_softmax", &Tracer::masked_softmax},
        {"layernorm", &Tracer::layer_norm},
        {"batch_norm_eval", &Tracer::batch_norm},
        {"reduce_sum", &Tracer::reduction},
        {"reduce_mean", &Tracer::reduction},
        {"ulpscope.reduce", &Tracer::reduction},
        {"max_pool", &Tracer::pool},
        {"avg_pool", &Tracer::pool},
        {"matmul", &Tracer::matmul},
        {"linear", &Tracer::linear},
        {"ulpscope.dot", &Tracer::dot},
        {"conv", &Tracer::stored_convolution},
        {"ulpscope.convolution", &Tracer::convolution},
    };
    if (const auto rule = rules.find(node_.kind); rule != rules.end()) {
      return rule->second;
    }
    return find_operator(node_.kind)->is_elementwise ? &Tracer::elementwise : nullptr;
  }

  [[nodiscard]] Index rank() const { return node_.type.shape.rank(); }
  [[nodiscard]] const Shape& shape(std::size_t operand = 0) const {
    return program_.nodes[node_.parents[operand]].type.shape;
  }

  /// An axis of the result is an axis of this operand, unless that is broadcast along it.
  void follow(Index axis, std::size_t operand, Index operand_axis) {
    footprint_.result[axis] = wanted_[axis];
    if (shape(operand)[operand_axis] == node_.type.shape[axis]) {
      footprint_.operands[operand][operand_axis] = wanted_[axis];
    }
  }

  /// These axes are the same in the result and in every operand that is not a scalar.
  void follow_in_all(const Indices& axes) {
    for (std::size_t operand = 0; operand < node_.parents.size(); ++operand) {
      for (const Index axis : shape(operand).rank() == rank() ? axes : Indices{}) {
        follow(axis, operand, axis);
      }
    }
  }

  /// An axis of the result is the first of each weight. The attribute states its extent.
  void follow_in_weights(Index axis, std::string_view attribute) {
    footprint_.result[axis] = wanted_[axis];
    footprint_.attributes.set(attribute, wanted_[axis].count);
    for (const auto& [name, weight] : weights_) {
      if (weight.value.rank() > 0) {
        footprint_.weights[name] = whole_box(weight.value.shape());
        footprint_.weights[name][0] = wanted_[axis];
      }
    }
  }

  /// A window slides over the first operand, whose padding shrinks to what the piece reaches.
  void follow_window(Index axis, Index operand_axis, const Slide& slide, Index& low, Index& high) {
    const Index first = (wanted_[axis].start * slide.stride) - low;
    const Index end = first + ((wanted_[axis].count - 1) * slide.stride) + slide.span();
    const Index start = std::max<Index>(first, 0);
    const Index count = std::min(end, shape()[operand_axis]) - start;
    if (count > 0) {
      footprint_.result[axis] = wanted_[axis];
      footprint_.operands[0][operand_axis] = {start, count};
      low = start - first;
      high = end - start - count;
    }
  }

  /// An artifact's attributes repeat the shapes of operand and result.
  void restate_shapes() {
    const auto restate = [this](std::string_view attribute, const Box& box) {
      if (node_.attributes.has(attribute)) {
        footprint_.attributes.set(attribute, shape_of(box).extents());
      }
    };
    const Box& operand = node_.parents.empty() ? footprint_.result : footprint_.operands[0];
    for (const char* const attribute : {"from_shape", "in_shape", "value_shape"}) {
      restate(attribute, operand);
    }
    for (const char* const attribute : {"to_shape", "out_shape"}) {
      restate(attribute, footprint_.result);
    }
  }

  void source() {
    footprint_.result = wanted_;
    footprint_.weights["value"] = wanted_;
  }

  void elementwise() { follow_in_all(indices_below(rank())); }

  void broadcast() {
    footprint_.result = wanted_;
    const bool is_listed = node_.attributes.has("broadcast_dimensions");
    for (Index axis = 0; axis < shape().rank(); ++axis) {
      follow(is_listed ? node_.list("broadcast_dimensions")[axis] : axis + rank() - shape().rank(),
             0, axis);
    }
  }

  void permutation() {
    Indices order = indices_below(rank());
    if (node_.attributes.has("perm")) {
      order = node_.list("perm");
    } else {
      std::swap(order[node_.integer("axis1")], order[node_.integer("axis2")]);
    }
    for (Index axis = 0; axis < rank(); ++axis) {
      follow(axis, 0, order[axis]);
    }
  }

  /// The axes fall into runs that hold as many elements in the operand as in the result.
  void reshape() {
    const Shape& result = node_.type.shape;
    Stretch from;
    Stretch to;
    while (from.end() < shape().rank() && to.end() < rank()) {
      from = {from.end(), 1};
      to = {to.end(), 1};
      const auto excess = [&] {
        return shape().before(from.end()).element_count() - result.before(to.end()).element_count();
      };
      while (excess() != 0) {
        ++(excess() < 0 ? from : to).count;
      }
      reshape_run(from, to);
    }
  }

  /// The piece grows until it is a box in both shapes.
  void reshape_run(Stretch from, Stretch to) {
    const Shape operand = shape().between(from.start, from.end());
    const Shape result = node_.type.shape.between(to.start, to.end());
    const auto wanted = wanted_.begin() + static_cast<std::ptrdiff_t>(to.start);
    Box written{wanted, wanted + static_cast<std::ptrdiff_t>(to.count)};
    Box read;
    for (Box before; before != written;) {
      before = written;
      read = box_around(operand, elements_across(result, written));
      written = box_around(result, elements_across(operand, read));
    }
    std::ranges::copy(read, &footprint_.operands[0][from.start]);
    std::ranges::copy(written, &footprint_.result[to.start]);
  }

  void slice() {
    const Index axis = node_.integer("axis");
    footprint_.result = footprint_.operands[0] = wanted_;
    footprint_.operands[0][axis].start += node_.integer("start");
    footprint_.attributes.set("start", Index{0});
    footprint_.attributes.set("length", wanted_[axis].count);
  }

  void strided_slice() {
    footprint_.result = wanted_;
    for (Index axis = 0; axis < rank(); ++axis) {
      const auto [start, count] = wanted_[axis];
      const Index stride = node_.list("strides")[axis];
      footprint_.operands[0][axis] = {node_.list("start_indices")[axis] + (start * stride),
                                      ((count - 1) * stride) + 1};
    }
    footprint_.attributes.set("start_indices", Indices(wanted_.size(), 0));
    footprint_.attributes.set("limit_indices", shape_of(footprint_.operands[0]).extents());
  }

  void along_axis() { follow_in_all(node_.type.shape.other_axes({node_.integer("axis")})); }

  void masked_softmax() {
    follow_in_all(node_.type.shape.other_axes({rank() - 1}));
    const auto& mask = node_.attributes.get<Tensor>("mask");
    footprint_.attributes.set("mask", crop(mask, footprint_.result));
  }

  void layer_norm() { follow_in_all(indices_below(node_.integer("axis"))); }

  void batch_norm() {
    elementwise();
    follow_in_weights(node_.integer("channel_axis"), "channels");
  }

  void reduction() {
    const Indices& summed = node_.list(node_.attributes.has("axes") ? "axes" : "dimensions");
    const Indices others = shape().other_axes(summed);
    // The last operands of a general reduction are its initial values.
    const std::size_t inputs = (node_.parents.size() + 1) / 2;
    for (std::size_t operand = 0; operand < inputs; ++operand) {
      for (Index place = 0; place < std::ssize(others); ++place) {
        follow(rank() == shape().rank() ? others[place] : place, operand, others[place]);
      }
    }
  }

  void pool() { follow_in_all(indices_below(rank() - node_.integer("spatial_rank"))); }

  void matmul() {
    const bool has_rows = shape(0).rank() > 1;
    const bool has_columns = shape(1).rank() > 1;
    const Index batch_rank = rank() - Index{has_rows} - Index{has_columns};
    for (const std::size_t operand : {0U, 1U}) {
      const Index own_batch_rank = shape(operand).rank() - 2;
      for (Index axis = 0; axis < own_batch_rank; ++axis) {
        follow(axis + batch_rank - own_batch_rank, operand, axis);
      }
    }
    if (has_rows) {
      follow(batch_rank, 0, shape(0).rank() - 2);
    }
    if (has_columns) {
      follow(rank() - 1, 1, shape(1).rank() - 1);
    }
  }

  void linear() {
    follow_in_all(indices_below(rank() - 1));
    follow_in_weights(rank() - 1, "out_dim");
  }

  void dot() {
    Index next = std::ssize(node_.list("lhs_batching_dimensions"));
    for (const std::size_t operand : {0U, 1U}) {
      const std::string side = operand == 0 ? "lhs" : "rhs";
      Indices paired = node_.list(side + "_batching_dimensions");
      for (Index axis = 0; axis < std::ssize(paired); ++axis) {
        follow(axis, operand, paired[axis]);
      }
      paired.append_range(node_.list(side + "_contracting_dimensions"));
      for (const Index axis : shape(operand).other_axes(paired)) {
        follow(next++, operand, axis);
      }
    }
  }

  void stored_convolution() {
    const Index channels = node_.integer("channel_axis");
    follow_in_all(indices_below(channels));
    if (node_.integer("groups") == 1) {
      follow_in_weights(channels, "out_channels");
    }
    Indices low = node_.list("padding");
    Indices high = node_.list("padding_after");
    for (Index place = 0; place < std::ssize(low); ++place) {
      const Index axis = channels + 1 + place;
      const Slide slide{node_.list("kernel")[place], node_.list("stride")[place],
                        node_.list("dilation")[place]};
      follow_window(axis, axis, slide, low[place], high[place]);
    }
    footprint_.attributes.set("padding", low);
    footprint_.attributes.set("padding_after", high);
    footprint_.attributes.set("input_spatial",
                              shape_of(footprint_.operands[0]).from(channels + 1).extents());
  }

  void convolution() {
    const Indices& input = node_.list("input_dimensions");
    const Indices& kernel = node_.list("kernel_dimensions");
    const Indices& output = node_.list("output_dimensions");
    if (node_.integer("batch_group_count") == 1) {
      follow(output[0], 0, input[0]);
    }
    if (node_.integer("batch_group_count") * node_.integer("feature_group_count") == 1) {
      follow(output[1], 1, kernel[0]);
    }
    Indices low = node_.list("padding_low");
    Indices high = node_.list("padding_high");
    for (Index place = 0; place < std::ssize(low); ++place) {
      if (node_.list("lhs_dilation")[place] == 1) {
        const Slide slide{shape(1)[kernel[place + 2]], node_.list("window_strides")[place],
                          node_.list("rhs_dilation")[place]};
        follow_window(output[place + 2], input[place + 2], slide, low[place], high[place]);
      }
    }
    footprint_.attributes.set("padding_low", low);
    footprint_.attributes.set("padding_high", high);
  }

  const Program& program_;
  const Node& node_;
  const Weights& weights_;
  const Box& wanted_;
  Footprint footprint_;
};

}  // namespace

Footprint footprint_of(const Program& program, NodeId id, const Box& wanted) {
  return Tracer{program, id, wanted}.run();
}

}  // namespace ulpscope::extract
