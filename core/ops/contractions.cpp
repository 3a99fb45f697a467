// Products and convolutions in any layout. The operands are converted to the node's type first.

#include <algorithm>

#include "ops/dot_algorithm.hpp"
#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/formulas.hpp"
#include "ops/geometry.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"

namespace ulpscope::ops {
namespace {

void product_types(const Check& check) {
  require_same_family(check, check.element(1), check.element(0));
}

void dot_types(const Check& check) {
  product_types(check);
  if (algorithm_of(check.node.attributes) && check.node.type.element.is_bool()) {
    fail(error(codes::unsupported, "a product of bools takes no algorithm"));
  }
}

Tensor converted_operand(const Call& call, std::size_t index) {
  return in_type(call.arithmetic, call.operand(index), call.element());
}

/// The axes of one operand of a product.
struct Side {
  Indices batch;
  Indices free;
  Indices terms;

  Side(const Node& node, std::string_view side, const Shape& shape)
      : batch{node.list(text(side, "_batching_dimensions"))},
        terms{node.list(text(side, "_contracting_dimensions"))} {
    free = shape.other_axes((Shape{batch} + Shape{terms}).extents());
  }

  [[nodiscard]] Indices order() const {
    return (Shape{batch} + Shape{free} + Shape{terms}).extents();
  }
};

Side checked_side(const Check& check, std::string_view name, const Shape& shape) {
  const std::string contracting = text(name, "_contracting_dimensions");
  checked_axes(check, text(name, "_batching_dimensions"), shape);
  checked_axes(check, contracting, shape);
  Side side{check.node, name, shape};
  if (!shape.has_distinct_axes(side.order())) {
    fail(error(codes::invalid_axis, check.name, " cannot both batch and contract an axis of its ",
               name)
             .in_field(contracting)
             .expecting(text("axes other than ", side.batch), side.terms));
  }
  return side;
}

void require_paired(const Check& check, std::string_view role, const Indices& lhs_axes,
                    const Indices& rhs_axes) {
  const Shape lhs = check.shape(0).at(lhs_axes);
  const Shape rhs = check.shape(1).at(rhs_axes);
  if (lhs != rhs) {
    fail(error(codes::shape_mismatch, check.name, " of ", check.shape(0), " and ", check.shape(1),
               " needs equal ", role, " dimensions, but they are ", lhs, " and ", rhs)
             .in_field("parents")
             .expecting(lhs, rhs));
  }
}

Shape dot_shape(const Check& check) {
  const Side lhs = checked_side(check, "lhs", check.shape(0));
  const Side rhs = checked_side(check, "rhs", check.shape(1));
  require_paired(check, "batching", lhs.batch, rhs.batch);
  require_paired(check, "contracting", lhs.terms, rhs.terms);
  return check.shape(0).at(lhs.batch) + check.shape(0).at(lhs.free) + check.shape(1).at(rhs.free);
}

Tensor dot(const Call& call) {
  const Side lhs{call.node, "lhs", call.operand(0).shape()};
  const Side rhs{call.node, "rhs", call.operand(1).shape()};
  const auto algorithm = algorithm_of(call.node.attributes);
  const auto converted = [&](std::size_t operand) {
    if (!algorithm) {
      return converted_operand(call, operand);
    }
    const Tensor narrow = in_type(call.arithmetic, call.operand(operand),
                                  operand == 0 ? algorithm->lhs : algorithm->rhs);
    return in_type(call.arithmetic, narrow, algorithm->accumulator);
  };
  const auto factor = [&](std::size_t operand, const Side& side) {
    return factor_of(call, operand, converted(operand)).arranged([&](const Tensor& x) {
      return permute(x, side.order());
    });
  };
  const Factor x = factor(0, lhs);
  const Tensor sums =
      contract(call, x, factor(1, rhs), std::ssize(lhs.batch), std::ssize(lhs.terms));
  return in_type(call.arithmetic, sums, call.element());
}

Indices dot_axes(const Node& node, std::size_t operand, Index /*rank*/) {
  return node.list(operand == 0 ? "lhs_contracting_dimensions" : "rhs_contracting_dimensions");
}

KernelLoop dot_loop(const Check& check) {
  return {check.shape().at(check.node.list("lhs_contracting_dimensions")).element_count()};
}

void trace_dot(Tracer& trace) {
  Index next = std::ssize(trace.node.list("lhs_batching_dimensions"));
  for (const std::size_t operand : {0U, 1U}) {
    const Side side{trace.node, operand == 0 ? "lhs" : "rhs", trace.shape(operand)};
    for (Index axis = 0; axis < std::ssize(side.batch); ++axis) {
      trace.follow(axis, operand, side.batch[axis]);
    }
    for (const Index axis : side.free) {
      trace.follow(next++, operand, axis);
    }
  }
}

constexpr Dilations convolution_dilations{"lhs_dilation", "rhs_dilation"};

/// The operand's shape in the order that the attribute lists its axes.
Shape checked_layout(const Check& check, std::string_view attribute, const Shape& shape) {
  checked_list(check, attribute, shape.rank());
  return shape.at(checked_axes(check, attribute, shape));
}

void check_groups(const Check& check, const Shape& input, const Shape& kernel) {
  require_positive(check, "feature_group_count");
  require_positive(check, "batch_group_count");
  const Index groups = check.node.integer("feature_group_count");
  if (groups > 1 && check.node.integer("batch_group_count") > 1) {
    fail(error(codes::invalid_attribute, check.name, " can group features or batches, not both")
             .in_field("batch_group_count")
             .expecting(1, check.node.integer("batch_group_count")));
  }
  require_groups(check, "batch_group_count", input[0], "batch entries");
  require_groups(check, "batch_group_count", kernel[0], "output features");
  require_groups(check, "feature_group_count", kernel[0], "output features");
  if (const Index features = saturating_multiply(kernel[1], groups); features != input[1]) {
    fail(error(codes::shape_mismatch, "the kernel ", check.shape(1), " of ", check.name, " takes ",
               counted(features, "feature"), ", but the input ", check.shape(0), " has ", input[1])
             .in_field("parents")
             .expecting(features, input[1]));
  }
}

/// The order that puts axis i where `layout[i]` says.
Indices inverse(const Indices& layout) {
  Indices order(layout.size());
  for (Index axis = 0; axis < std::ssize(layout); ++axis) {
    order[layout[axis]] = axis;
  }
  return order;
}

Shape convolution_shape(const Check& check) {
  const Node& node = check.node;
  require_least_rank(check, 0, 2);
  if (check.shape(1).rank() != check.shape(0).rank()) {
    fail(error(codes::rank_mismatch, check.name, " needs an input and a kernel of one rank, ",
               "but got ", check.shape(0), " and ", check.shape(1))
             .in_field("parents")
             .expecting(check.shape(0).rank(), check.shape(1).rank()));
  }
  const Shape input = checked_layout(check, "input_dimensions", check.shape(0));
  const Shape kernel = checked_layout(check, "kernel_dimensions", check.shape(1));
  checked_layout(check, "output_dimensions", input);
  check_window(check, input.rank() - 2, convolution_dilations);
  checked_axes(check, "reversed_dimensions", input.from(2));
  check_groups(check, input, kernel);
  if (std::ranges::contains(kernel.from(2), 0)) {
    fail(error(codes::shape_mismatch, "the kernel ", check.shape(1), " of ", check.name,
               " has no taps")
             .in_field("parents"));
  }
  const Shape places = window_of(node, kernel.from(2), convolution_dilations).places(input.from(2));
  const Shape result = Shape{input[0] / node.integer("batch_group_count"), kernel[0]} + places;
  return result.at(inverse(node.list("output_dimensions")));
}

/// Splits one axis into groups, which become the first axis.
Tensor by_groups(const Tensor& x, Index axis, Index groups) {
  const Shape& shape = x.shape();
  const Shape split =
      shape.before(axis) + Shape{groups, shape[axis] / groups} + shape.from(axis + 1);
  return move_axis(reshape(x, split), axis, 0);
}

Tensor convolution(const Call& call) {
  const Node& node = call.node;
  const Index batch_groups = node.integer("batch_group_count");
  const Index groups = batch_groups * node.integer("feature_group_count");
  const Factor input =
      factor_of(call, 0, converted_operand(call, 0)).arranged([&](const Tensor& x) {
        return by_groups(permute(x, node.list("input_dimensions")), batch_groups > 1 ? 0 : 1,
                         groups);
      });
  const Factor kernel = factor_of(call, 1, converted_operand(call, 1)).arranged([&](Tensor x) {
    x = permute(x, node.list("kernel_dimensions"));
    for (const Index axis : node.list("reversed_dimensions")) {
      x = reversed(x, {axis + 2});
    }
    return by_groups(x, 0, groups);
  });
  const Window window = window_of(node, kernel.elements.shape().from(3), convolution_dilations);
  const Tensor sums = convolve(call, input, kernel, window.paddings, window.slides);
  const Indices& layout = node.list("output_dimensions");
  return permute(reshape(move_axis(sums, 2, 0), call.shape().at(layout)), inverse(layout));
}

Indices convolution_axes(const Node& node, std::size_t operand, Index /*rank*/) {
  return operand == 0 ? Indices{node.list("input_dimensions")[1]}
                      : summed_filter_axes(node.list("kernel_dimensions"));
}

KernelLoop convolution_loop(const Check& check) {
  return {check.shape(1).at(check.node.list("kernel_dimensions")).from(1).element_count()};
}

void trace_convolution(Tracer& trace) {
  const Node& node = trace.node;
  const Indices& input = node.list("input_dimensions");
  const Indices& kernel = node.list("kernel_dimensions");
  const Indices& output = node.list("output_dimensions");
  if (node.integer("batch_group_count") == 1) {
    trace.follow(output[0], 0, input[0]);
  }
  if (node.integer("batch_group_count") * node.integer("feature_group_count") == 1) {
    trace.follow(output[1], 1, kernel[0]);
  }
  Indices low = node.list("padding_low");
  Indices high = node.list("padding_high");
  for (Index place = 0; place < std::ssize(low); ++place) {
    if (node.list("lhs_dilation")[place] == 1) {
      const Slide slide{trace.shape(1)[kernel[place + 2]], node.list("window_strides")[place],
                        node.list("rhs_dilation")[place]};
      trace.follow_window(output[place + 2], input[place + 2], slide, low[place], high[place]);
    }
  }
  trace.found.attributes.set("padding_low", low);
  trace.found.attributes.set("padding_high", high);
}

}  // namespace

Operators contractions() {
  using enum AttributeType;
  return {
      summing("ulpscope.dot", "dot",
              "Sums of products over paired axes. Batch axes come first in the result", dot,
              {.parents = {2},
               .attributes = with_scalings(with_algorithm({{"lhs_batching_dimensions", naturals},
                                                           {"rhs_batching_dimensions", naturals},
                                                           {"lhs_contracting_dimensions", naturals},
                                                           {"rhs_contracting_dimensions", naturals},
                                                           precision_attribute()})),
               .domain = Domain::all,
               .shape_rule = dot_shape,
               .type_rule = dot_types,
               .reads_in_pieces = true,
               .summed_axes = dot_axes,
               .loop = dot_loop,
               .footprint = trace_dot}),
      summing(
          "ulpscope.convolution", "conv",
          "A convolution of the first operand with the second, in any layout", convolution,
          {.parents = {2},
           // The axes [batch, feature, spatial...], and of the kernel [output, input, spatial...].
           .attributes = with_scalings(
               {{"input_dimensions", naturals},
                {"kernel_dimensions", naturals},
                {"output_dimensions", naturals},
                {"window_strides", bounds},
                {"padding_low", integers},
                {"padding_high", integers},
                {"lhs_dilation", naturals},
                {"rhs_dilation", bounds},
                // The spatial axes, counted from 0, along which the kernel is flipped.
                {"reversed_dimensions", naturals},
                {"feature_group_count", natural},
                {"batch_group_count", natural},
                precision_attribute()}),
           .domain = Domain::all,
           .shape_rule = convolution_shape,
           .type_rule = product_types,
           .summed_axes = convolution_axes,
           .convolves = true,
           .loop = convolution_loop,
           .footprint = trace_convolution}),
  };
}

}  // namespace ulpscope::ops
