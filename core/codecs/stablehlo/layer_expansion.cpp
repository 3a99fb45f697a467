// The artifact's layouts, reductions, products, windows and norms, in the order of their kernels.

#include <algorithm>
#include <map>

#include "codecs/stablehlo/composer.hpp"
#include "codecs/stablehlo/sums.hpp"

namespace ulpscope::stablehlo {
namespace {

using enum Comparison;

Indices repeated(Index count, Index value) {
  return Indices(static_cast<std::size_t>(count), value);
}

NodeId swap_axes(const Composer& c) {
  Indices order = indices_below(c.shape().rank());
  std::swap(order[c.node().integer("axis1")], order[c.node().integer("axis2")]);
  return steps::permute(c.builder(), c.operand(), order);
}

NodeId slice(const Composer& c) {
  const Index start = c.node().integer("start");
  return steps::slice(c.builder(), c.operand(), c.node().integer("axis"), start,
                      start + c.node().integer("length"));
}

NodeId sum_of_all(const Composer& c, NodeId x) {
  return c.reshape(c.sum(x, indices_below(c.shape(x).rank())), {});
}

NodeId reduce_each_axis(const Composer& c) {
  Indices axes = c.node().list("axes");
  std::ranges::sort(axes, std::greater{});
  NodeId result = c.operand();
  for (const Index axis : axes) {
    result = c.node().kind == "reduce_mean" ? c.mean(result, {axis}) : c.sum(result, {axis});
  }
  return c.reshape(result, c.shape());
}

NodeId mean_squared_error(const Composer& c) {
  const NodeId difference = c.subtract(c.operand(0), c.operand(1));
  const NodeId total = sum_of_all(c, c.multiply(difference, difference));
  return c.divide(total, c.number(std::max<Index>(c.shape(difference).element_count(), 1)));
}

NodeId matmul(const Composer& c) {
  const Shape lhs = c.shape(c.operand(0));
  const Shape rhs = c.shape(c.operand(1));
  if (lhs.rank() == 1 || rhs.rank() <= 2) {
    return c.dot(c.operand(0), c.operand(1),
                 {{lhs.rank() - 1}, {std::max<Index>(rhs.rank() - 2, 0)}});
  }
  const Index rank = c.shape().rank() - 2;
  const Shape batch = c.shape().before(rank);
  const NodeId left = c.stretch(c.operand(0), batch + lhs.from(lhs.rank() - 2));
  const NodeId right = c.stretch(c.operand(1), batch + rhs.from(rhs.rank() - 2));
  return c.dot(left, right, {{rank + 1}, {rank}}, {indices_below(rank), indices_below(rank)});
}

NodeId linear(const Composer& c) {
  const NodeId product = c.dot(c.operand(), c.weight("weight"), {{c.shape().rank() - 1}, {1}});
  return c.add(product, c.weight("bias"));
}

/// The stored weight is dense, and its groups are the blocks on its diagonal.
NodeId grouped_filters(const Composer& c, Index groups) {
  const NodeId weight = c.weight("weight");
  if (groups == 1) {
    return weight;
  }
  const Shape shape = c.shape(weight);
  const Index filters = shape[0] / groups;
  const Index terms = shape.from(1).element_count() / groups;
  const NodeId blocks = steps::permute(
      c.builder(), c.reshape(weight, {groups, filters, groups, terms}), {0, 2, 1, 3});
  const NodeId diagonal =
      steps::slice(c.builder(), c.reshape(blocks, {groups * groups, filters, terms}), 0, 0,
                   groups * groups, groups + 1);
  return c.reshape(diagonal, shape.with(1, shape[1] / groups));
}

/// A step past the extent is never taken, and a huge one is more than XLA's sizes hold.
Indices capped(Indices steps) {
  for (Index& step : steps) {
    step = std::min<Index>(step, INT32_MAX);
  }
  return steps;
}

NodeId conv(const Composer& c) {
  const Node& node = c.node();
  const Shape shape = c.shape(c.operand());
  const Index channel_axis = node.integer("channel_axis");
  const Index rank = node.integer("spatial_rank");
  const NodeId input = c.reshape(
      c.operand(), Shape{shape.before(channel_axis).element_count()} + shape.from(channel_axis));
  const Indices layout = indices_below(rank + 2);
  const NodeId sums =
      add_sum(c, "ulpscope.convolution", {input, grouped_filters(c, node.integer("groups"))},
              {{"input_dimensions", layout},
               {"kernel_dimensions", layout},
               {"output_dimensions", layout},
               {"window_strides", capped(node.list("stride"))},
               {"padding_low", node.list("padding")},
               {"padding_high", node.list("padding_after")},
               {"lhs_dilation", repeated(rank, 1)},
               {"rhs_dilation", capped(node.list("dilation"))},
               {"reversed_dimensions", Indices{}},
               {"feature_group_count", node.integer("groups")},
               {"batch_group_count", Index{1}}});
  return c.add(c.reshape(sums, c.shape()), c.with_trailing_axes(c.weight("bias"), rank));
}

NodeId pool(const Composer& c, NodeId x, NodeId initial, const std::string& combiner) {
  const Index rank = c.shape().rank();
  const auto on_all_axes = [&](std::string_view name, Index elsewhere) {
    Indices list = repeated(rank - c.node().integer("spatial_rank"), elsewhere);
    list.append_range(capped(c.node().list(name)));
    return list;
  };
  return add_sum(c, "ulpscope.reduce_window", {x, initial},
                 {{"window_dimensions", on_all_axes("kernel", 1)},
                  {"window_strides", on_all_axes("stride", 1)},
                  {"padding_low", on_all_axes("padding", 0)},
                  {"padding_high", on_all_axes("padding", 0)},
                  {"base_dilations", repeated(rank, 1)},
                  {"window_dilations", repeated(rank, 1)},
                  {"combiner", combiner}});
}

NodeId average_pool(const Composer& c) {
  const NodeId sums = pool(c, c.operand(), c.number(0), "add");
  return c.divide(sums, c.number(Shape{c.node().list("kernel")}.element_count()));
}

/// The first real cell of each window.
NodeId first_cells(const Composer& c) {
  const Index leading = c.shape().rank() - c.node().integer("spatial_rank");
  NodeId x = c.operand();
  for (Index axis = leading; axis < c.shape().rank(); ++axis) {
    if (const Index cells = c.node().list("padding")[axis - leading]; cells > 0) {
      const NodeId edge =
          c.stretch(steps::slice(c.builder(), x, axis, 0, 1), c.shape(x).with(axis, cells));
      x = c.builder().add("concat", {edge, x}, {{"axis", axis}});
    }
    const Index stride = capped(c.node().list("stride"))[axis - leading];
    x = steps::slice(c.builder(), x, axis, 0, ((c.shape()[axis] - 1) * stride) + 1, stride);
  }
  return x;
}

/// A NaN counts only if it comes first in its window.
NodeId max_pool(const Composer& c) {
  const NodeId lowest = c.lowest();
  const NodeId greatest =
      pool(c, c.select(c.is_nan(c.operand()), lowest, c.operand()), lowest, "maximum");
  const NodeId first = first_cells(c);
  return c.select(c.is_nan(first), first, greatest);
}

NodeId softmax(const Composer& c) {
  const Indices axis{c.node().integer("axis")};
  const NodeId greatest = c.fold(c.operand(), c.lowest(), axis, "maximum");
  const NodeId powers = c.apply("exp", {c.subtract(c.operand(), greatest)});
  return c.divide(powers, c.sum(powers, axis));
}

NodeId masked_softmax(const Composer& c) {
  const NodeId allowed = c.builder().constant(c.node().attributes.get<Tensor>("mask"));
  const NodeId zero = c.number(0);
  if (c.shape().rank() == 0) {
    return c.select(allowed, c.number(1), zero);
  }
  const Indices axis{c.shape().rank() - 1};
  const NodeId lowest = c.lowest();
  const NodeId greatest = c.fold(c.select(allowed, c.operand(), lowest), lowest, axis, "maximum");
  const NodeId powers =
      c.select(allowed, c.apply("exp", {c.subtract(c.operand(), greatest)}), zero);
  const NodeId none = c.scalar(ElementType::boolean(), Word{});
  const NodeId has_any = c.fold(allowed, none, axis, "or");
  const NodeId totals = c.sum(powers, axis);
  return c.divide(powers, c.select(has_any, totals, c.number(1)));
}

NodeId deviation(const Composer& c, NodeId variance) {
  const NodeId epsilon = c.find_weight("eps") != nullptr ? c.weight("eps") : c.number(1, 100000);
  return c.clamped_root(c.add(c.apply("max_elem", {variance, c.number(0)}), epsilon));
}

NodeId layer_norm(const Composer& c) {
  const Indices row = c.shape().other_axes(indices_below(c.node().integer("axis")));
  const auto weight_or = [&](std::string_view name, std::uint64_t absent) {
    return c.find_weight(name) != nullptr ? c.weight(name) : c.number(absent);
  };
  const NodeId centred = c.subtract(c.operand(), c.mean(c.operand(), row));
  const NodeId recentred = c.subtract(centred, c.mean(centred, row));
  const NodeId variance = c.mean(c.multiply(recentred, recentred), row);
  const NodeId normal = c.divide(centred, deviation(c, variance));
  const NodeId scaled = c.multiply(normal, weight_or("gamma", 1));
  return c.add(scaled, weight_or("beta", 0));
}

NodeId batch_norm(const Composer& c) {
  const auto weight = [&](std::string_view name) {
    return c.with_trailing_axes(c.weight(name),
                                c.shape().rank() - 1 - c.node().integer("channel_axis"));
  };
  const NodeId centred = c.subtract(c.operand(), weight("mean"));
  const NodeId normal = c.divide(centred, deviation(c, weight("var")));
  const NodeId scaled = c.multiply(normal, weight("gamma"));
  return c.add(scaled, weight("beta"));
}

/// Another element beats one if it is greater, or if it comes earlier and is not less.
NodeId top_k_mask(const Composer& c) {
  Builder& builder = c.builder();
  const ElementType counts = IntegerFormat{.is_signed = true, .width = 64};
  const Index length = c.shape().rank() > 0 ? c.shape().back() : 1;
  const Index lines = c.shape().element_count() / length;
  const NodeId own = c.reshape(c.operand(), {lines, length, 1});
  const NodeId other = c.reshape(c.operand(), {lines, 1, length});
  const NodeId own_place = steps::iota(builder, {counts, {length, 1}}, 0);
  const NodeId is_earlier = c.compare(steps::iota(builder, {counts, {length}}, 0), less, own_place);
  const NodeId is_not_less = c.apply("ulpscope.not", {c.compare(own, greater, other)});
  const NodeId beats = c.apply("ulpscope.or", {c.compare(other, greater, own),
                                               c.apply("ulpscope.and", {is_earlier, is_not_less})});
  const auto count = [&](Index value) { return c.scalar(counts, constant_word(counts, value)); };
  const NodeId each = steps::convert(builder, beats, counts);
  const NodeId betters = c.reshape(steps::reduce(builder, each, count(0), {2}, "add"), c.shape());
  return steps::convert(builder, c.compare(betters, less, count(c.node().integer("k"))),
                        c.element());
}

}  // namespace

Expansion layer_expansion(std::string_view kind) {
  using C = const Composer&;
  static const std::map<std::string_view, Expansion> table{
      {"transpose", swap_axes},
      {"broadcast_to", [](C c) { return c.stretch(c.operand(), c.shape()); }},
      {"flatten", [](C c) { return c.reshape(c.operand(), c.shape()); }},
      {"slice", slice},
      {"sum", [](C c) { return sum_of_all(c, c.operand()); }},
      {"reduce_sum", reduce_each_axis},
      {"reduce_mean", reduce_each_axis},
      {"mse_loss", mean_squared_error},
      {"matmul", matmul},
      {"linear", linear},
      {"conv", conv},
      {"avg_pool", average_pool},
      {"max_pool", max_pool},
      {"softmax", softmax},
      {"hard_masked_softmax", masked_softmax},
      {"layernorm", layer_norm},
      {"batch_norm_eval", batch_norm},
      {"top_k_mask", top_k_mask},
  };
  const auto found = table.find(kind);
  return found != table.end() ? found->second : nullptr;
}

}  // namespace ulpscope::stablehlo
