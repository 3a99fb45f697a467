// The artifact's convolution and pools.

#include <array>
#include <numeric>

#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/formulas.hpp"
#include "ops/geometry.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"

namespace ulpscope::ops {
namespace {

std::vector<Slide> slides_of(const Node& node) {
  std::vector<Slide> slides;
  for (Index axis = 0; axis < node.integer("spatial_rank"); ++axis) {
    slides.push_back({node.list("kernel")[axis], node.list("stride")[axis],
                      node.attributes.has("dilation") ? node.list("dilation")[axis] : 1});
  }
  return slides;
}

std::vector<Padding> paddings_of(const Node& node) {
  const Indices& before = node.list("padding");
  const Indices& after = node.attributes.has("padding_after") ? node.list("padding_after") : before;
  std::vector<Padding> paddings(before.size());
  for (std::size_t axis = 0; axis < before.size(); ++axis) {
    paddings[axis] = {before[axis], after[axis]};
  }
  return paddings;
}

void check_geometry(const Check& check) {
  for (const char* const list : {"kernel", "stride", "dilation", "padding", "padding_after"}) {
    if (check.node.attributes.has(list)) {
      checked_list(check, list, check.node.integer("spatial_rank"));
      if (!std::string_view{list}.starts_with("padding")) {
        require_positive(check, list);
      }
    }
  }
}

void check_channels(const Check& check, Index channel_axis) {
  const Node& node = check.node;
  require_positive(check, "groups");
  for (const char* const count : {"in_channels", "out_channels"}) {
    require_positive(check, count);
    require_groups(check, "groups", node.integer(count), count);
  }
  if (check.shape()[channel_axis] != node.integer("in_channels")) {
    fail(error(codes::shape_mismatch, check.name, " takes ",
               counted(node.integer("in_channels"), "channel"), ", but axis ", channel_axis, " of ",
               check.shape(), " has ", check.shape()[channel_axis])
             .in_field("in_channels")
             .expecting(check.shape()[channel_axis], node.integer("in_channels")));
  }
}

Shape conv_shape(const Check& check) {
  const Node& node = check.node;
  check_geometry(check);
  const Index channel_axis = checked_axis(check, "channel_axis");
  const Shape spatial = check.shape().from(channel_axis + 1);
  if (spatial.rank() != node.integer("spatial_rank")) {
    fail(error(codes::rank_mismatch, check.name, " needs ",
               counted(node.integer("spatial_rank"), "axis", "axes"), " after the channels, but ",
               check.shape(), " has ", spatial.rank())
             .in_field("channel_axis")
             .expecting(node.integer("spatial_rank"), spatial.rank()));
  }
  check_channels(check, channel_axis);
  if (node.attributes.has("input_spatial") && node.list("input_spatial") != spatial.extents()) {
    fail(error(codes::shape_mismatch, check.name, " has input_spatial ", node.list("input_spatial"),
               ", but its operand has the dimensions ", spatial)
             .in_field("input_spatial")
             .expecting(spatial, node.list("input_spatial")));
  }

  const std::vector<Slide> slides = slides_of(node);
  const std::vector<Padding> paddings = paddings_of(node);
  Indices places;
  for (Index axis = 0; axis < spatial.rank(); ++axis) {
    const Index padded = paddings[axis].padded(spatial[axis]);
    if (slides[axis].span() > padded) {
      fail(error(codes::shape_mismatch, "the kernel of ", check.name, " spans ",
                 slides[axis].span(), " cells of spatial axis ", axis, ", which has ", padded,
                 " with its padding")
               .in_field("kernel")
               .expecting(text("a span of at most ", padded), slides[axis].span()));
    }
    places.push_back(slides[axis].count(padded));
  }
  return check.shape().before(channel_axis) + Shape{node.integer("out_channels")} + Shape{places};
}

std::vector<WeightSpec> conv_weights(const Check& check) {
  const Node& node = check.node;
  const Index filters = node.integer("out_channels");
  return {{"weight", Shape{filters, node.integer("in_channels")} + Shape{node.list("kernel")}},
          {"bias", {filters}}};
}

/// The stored weight is dense even for several groups, whose blocks lie on its diagonal.
Tensor filters_by_group(const Tensor& weight, Index groups) {
  const Shape blocks{groups, weight.shape()[0] / groups, groups, weight.shape()[1] / groups};
  const Tensor split = reshape(weight, blocks + weight.shape().from(2));
  Layout diagonal = split.layout();
  diagonal.strides[0] += diagonal.strides[2];
  diagonal.strides.erase(diagonal.strides.begin() + 2);
  diagonal.shape = diagonal.shape.before(2) + diagonal.shape.from(3);
  return split.view(std::move(diagonal));
}

Tensor conv(const Call& call) {
  const Node& node = call.node;
  const Shape& shape = call.operand().shape();
  const Index channel_axis = node.integer("channel_axis");
  const Index groups = node.integer("groups");
  const Shape grouped{shape.before(channel_axis).element_count(), groups,
                      shape[channel_axis] / groups};
  const Factor input = factor_of(call, 0, call.operand()).arranged([&](const Tensor& x) {
    return move_axis(reshape(x, grouped + shape.from(channel_axis + 1)), 1, 0);
  });
  Factor filters = factor_of(call, 1, call.weight("weight")).arranged([&](const Tensor& x) {
    return filters_by_group(x, groups);
  });
  // The stored weight's scales were counted through all the groups of channels.
  if (groups > 1 && filters.group_length > 0) {
    filters.group_length = std::gcd(filters.group_length, grouped[2]);
  }
  const Tensor sums = convolve(call, input, filters, paddings_of(node), slides_of(node));
  return call.arithmetic.add(reshape(move_axis(sums, 2, 0), call.shape()),
                             with_trailing_axes(call.weight("bias"), node.integer("spatial_rank")));
}

Indices conv_axes(const Node& node, std::size_t operand, Index rank) {
  return operand == 0 ? Indices{node.integer("channel_axis")}
                      : summed_filter_axes(indices_below(rank));
}

Index tap_count(const Node& node) { return Shape{node.list("kernel")}.element_count(); }

KernelLoop conv_loop(const Check& check) {
  const Node& node = check.node;
  return {
      saturating_multiply(tap_count(node), node.integer("in_channels") / node.integer("groups"))};
}

void trace_conv(Tracer& trace) {
  const Node& node = trace.node;
  const Index channels = node.integer("channel_axis");
  trace.follow_in_all(indices_below(channels));
  if (node.integer("groups") == 1) {
    trace.follow_in_weights(channels, "out_channels");
  }
  Indices low = node.list("padding");
  Indices high = node.list("padding_after");
  const std::vector<Slide> slides = slides_of(node);
  for (Index place = 0; place < std::ssize(low); ++place) {
    const Index axis = channels + 1 + place;
    trace.follow_window(axis, axis, slides[place], low[place], high[place]);
  }
  Attributes& attributes = trace.found.attributes;
  attributes.set("padding", low);
  attributes.set("padding_after", high);
  attributes.set("input_spatial", shape_of(trace.found.operands[0]).from(channels + 1).extents());
}

/// Bad geometry gives an empty result, where a convolution refuses it.
Shape pool_shape(const Check& check) {
  const Node& node = check.node;
  require_positive(check, "spatial_rank");
  check_geometry(check);
  require_least_rank(check, 0, node.integer("spatial_rank"));
  const std::vector<Slide> slides = slides_of(node);
  const std::vector<Padding> paddings = paddings_of(node);
  const Index leading = check.shape().rank() - std::ssize(slides);
  Indices extents = check.shape().extents();
  for (std::size_t axis = 0; axis < slides.size(); ++axis) {
    Index& extent = extents[leading + axis];
    const bool is_sound = extent > 0 && paddings[axis].low <= slides[axis].size / 2;
    extent = is_sound ? slides[axis].count(paddings[axis].padded(extent)) : 0;
  }
  return Shape{extents};
}

Tensor average_pool(const Call& call) {
  const Tensor padded = pad(call.operand(), paddings_of(call.node), Word{});
  return mean(call.arithmetic, windows(padded, slides_of(call.node)),
              call.node.integer("spatial_rank"));
}

/// Pads with copies of the nearest real cell. A window then begins with its first real cell, and
/// meets the others first in their own order, so `keep_greater` ends as if padding were skipped.
Tensor pad_with_edges(Tensor x, const Indices& padding) {
  const Index leading = x.rank() - std::ssize(padding);
  for (Index axis = leading; axis < x.rank(); ++axis) {
    if (const Index cells = padding[axis - leading]; cells > 0) {
      const auto edge = [&](Index index) {
        return broadcast(slice(x, axis, index, 1), x.shape().with(axis, cells));
      };
      x = concatenate(std::array{edge(0), x, edge(x.shape()[axis] - 1)}, axis);
    }
  }
  return x;
}

Tensor max_pool(const Call& call) {
  const Node& node = call.node;
  const Index rank = node.integer("spatial_rank");
  const Tensor taps =
      windows(pad_with_edges(call.operand(), node.list("padding")), slides_of(node));
  Tensor best = pick_trailing(taps, rank, 0);
  for (Index tap = 1, count = tap_count(node); tap < count; ++tap) {
    best = keep_greater(call.arithmetic, best, pick_trailing(taps, rank, tap));
  }
  return best;
}

KernelLoop max_pool_loop(const Check& check) {
  return {tap_count(check.node), tap_count(check.node)};
}

void trace_pool(Tracer& trace) {
  trace.follow_in_all(indices_below(trace.rank() - trace.node.integer("spatial_rank")));
}

}  // namespace

Operators sliding_windows() {
  using enum AttributeType;
  const std::vector<AttributeSpec> pool_geometry{
      {"spatial_rank", natural}, {"kernel", naturals}, {"stride", bounds}, {"padding", naturals}};
  return {
      summing("conv", "conv", "A convolution with a stored kernel, plus a bias", conv,
              {.attributes = with_scalings({{"spatial_rank", natural},
                                            {"kernel", naturals},
                                            {"stride", bounds},
                                            {"padding", naturals},
                                            {"padding_after", naturals},
                                            {"dilation", bounds},
                                            {"groups", natural},
                                            {"channel_axis", natural},
                                            {"in_channels", natural},
                                            {"out_channels", natural},
                                            {"input_spatial", naturals, true}}),
               .shape_rule = conv_shape,
               .weights = conv_weights,
               .summed_axes = conv_axes,
               .convolves = true,
               .loop = conv_loop,
               .footprint = trace_conv}),
      general("max_pool", "maxp",
              "The greatest cell of each window. A NaN counts only if it comes first", max_pool,
              {.attributes = pool_geometry,
               .shape_rule = pool_shape,
               .loop = max_pool_loop,
               .footprint = trace_pool}),
      summing("avg_pool", "avgp", "The mean of each window, padding included", average_pool,
              {.attributes = pool_geometry,
               .shape_rule = pool_shape,
               .loop = [](const Check& check) { return KernelLoop{tap_count(check.node)}; },
               .footprint = trace_pool}),
  };
}

}  // namespace ulpscope::ops
