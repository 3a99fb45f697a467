// Reductions by any operation, over axes or windows. The operands are all the inputs, and then a
// scalar initial value for each.

#include <algorithm>
#include <array>
#include <cstring>

#include "ops/bits.hpp"
#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/formulas.hpp"
#include "ops/reducer.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "support/lists.hpp"

namespace ulpscope::ops {
namespace {

constexpr Dilations fold_dilations{"base_dilations", "window_dilations"};

/// A running total, taken literally, costs the square of its length. So a long one goes by blocks,
/// each of which begins with the last result so far. The bits are the same.
constexpr Index running_block = 1024;

bool is_in_second_half(const Node& node, std::size_t operand) {
  return operand >= node.parents.size() / 2;
}

Tensors inputs_of(const Call& call) {
  return {std::from_range, call.operands.first(call.operands.size() / 2)};
}

Tensors initial_values_of(const Call& call) {
  return {std::from_range, call.operands.last(call.operands.size() / 2)};
}

void check_inputs(const Check& check) {
  const std::size_t count = check.operands.size() / 2;
  if (check.operands.size() % 2 != 0) {
    fail(error(codes::parent_count, check.name, " needs an initial value for each input, but has ",
               check.operands.size(), " operands in all")
             .in_field("parents")
             .expecting("an even number", check.operands.size()));
  }
  for (std::size_t i = 0; i < count; ++i) {
    require_shape(check, i, check.shape());
    require_scalar(check, count + i, "initial value");
  }
}

void fold_types(const Check& check) {
  const std::size_t count = check.operands.size() / 2;
  check_reducer(check, check.operands.first(count));
  for (std::size_t i = 0; i < count; ++i) {
    require_same_family(check, check.element(count + i), check.element(i));
  }
}

Shape fold_shape(const Check& check) {
  check_inputs(check);
  const Shape& shape = check.shape();
  return shape.at(shape.other_axes(checked_axes(check, "dimensions", shape)));
}

Tensor reduce(const Call& call) {
  Indices axes = call.node.list("dimensions");
  std::ranges::sort(axes);
  Indices order = call.operand().shape().other_axes(axes);
  order.append_range(axes);
  const Reducer reducer{call};
  Tensors terms = reducer.converted(inputs_of(call));
  for (Tensor& input : terms) {
    input = permute(input, order);
  }
  return reducer.fold(terms, initial_values_of(call), std::ssize(axes))[result_index(call.node)];
}

Window sliding_window(const Node& node) {
  return window_of(node, Shape{node.list("window_dimensions")}, fold_dilations);
}

Shape checked_places(const Check& check) {
  checked_list(check, "window_dimensions", check.shape().rank());
  require_positive(check, "window_dimensions");
  check_window(check, check.shape().rank(), fold_dilations);
  return sliding_window(check.node).places(check.shape());
}

Shape reduce_window_shape(const Check& check) {
  check_inputs(check);
  return checked_places(check);
}

Tensors fold_windows(const Reducer& reducer, Tensors inputs, const Tensors& initial,
                     const Window& window) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = taps_of(inputs[i], window, initial[i].at(0));
  }
  return reducer.fold(inputs, initial, std::ssize(window.slides));
}

/// The window in which each result takes in everything up to its own place on one axis.
Window running_window(const Shape& shape, Index axis) {
  Window window{std::vector<Padding>(shape.extents().size()),
                std::vector<Slide>(shape.extents().size())};
  window.paddings[axis].low = shape[axis] - 1;
  window.slides[axis].size = shape[axis];
  return window;
}

bool is_running_window(const Window& window, const Shape& shape, Index axis) {
  const Window running = running_window(shape, axis);
  const auto padding = [](const Padding& p) { return std::array{p.low, p.high, p.interior}; };
  const auto slide = [](const Slide& s) { return std::array{s.size, s.stride, s.dilation}; };
  return std::ranges::equal(window.paddings, running.paddings, {}, padding, padding) &&
         std::ranges::equal(window.slides, running.slides, {}, slide, slide);
}

Tensor fold_running(const Reducer& reducer, const Tensor& x, const Tensor& initial, Index axis) {
  Tensors blocks;
  Tensor last = broadcast(initial, x.shape().with(axis, 1));
  for (Index start = 0; start < x.shape()[axis]; start += running_block) {
    const Index length = std::min(running_block, x.shape()[axis] - start);
    const Tensor block = concatenate(std::array{last, slice(x, axis, start, length)}, axis);
    const Tensor totals =
        fold_windows(reducer, {block}, {initial}, running_window(block.shape(), axis))[0];
    blocks.push_back(slice(totals, axis, 1, length));
    last = slice(totals, axis, length, 1);
  }
  return concatenate(blocks, axis);
}

Tensor reduce_window(const Call& call) {
  const Reducer reducer{call};
  const Tensors inputs = reducer.converted(inputs_of(call));
  const Tensors initial = reducer.converted(initial_values_of(call));
  const Window window = sliding_window(call.node);
  const Shape& shape = inputs[0].shape();
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] > running_block && reducer.is_neutral(initial[0]) &&
        is_running_window(window, shape, axis)) {
      return fold_running(reducer, inputs[0], initial[0], axis);
    }
  }
  return fold_windows(reducer, inputs, initial, window)[result_index(call.node)];
}

Shape select_and_scatter_shape(const Check& check) {
  require_shape(check, 1, checked_places(check));
  require_scalar(check, 2, "initial value");
  return check.shape();
}

void select_and_scatter_types(const Check& check) {
  require_operand_type(check, 1, check.element());
  require_same_family(check, check.element(2), check.element());
  check_region(check, "select", {check.element(), check.element()}, {ElementType::boolean()});
  check_reducer(check, check.operands.first(1));
}

/// For each window, the place of the element that `select` keeps. Padding is never chosen.
Places choose_in_windows(const Call& call) {
  const Tensor& x = call.operand();
  const Window window = sliding_window(call.node);
  const Tensor values = taps_of(x, window, Word{});
  const Tensor places = taps_of(places_of(x.shape()), window, Word{nowhere});
  const Tensor are_real =
      taps_of(Tensor::splat(ElementType::boolean(), x.shape(), Word{1}), window, Word{});
  const auto at = [&](const Tensor& taps, Index tap) { return pick_trailing(taps, x.rank(), tap); };

  Tensor best = at(values, 0);
  Tensor chosen = at(places, 0);
  Tensor has_choice = at(are_real, 0);
  for (Index tap = 1; tap < values.shape().from(x.rank()).element_count(); ++tap) {
    const Tensor is_kept = run_region(region_of(call.node, "select"),
                                      std::array{best, at(values, tap)}, call.arithmetic)[0];
    const Tensor takes_next = bits_and(at(are_real, tap), bits_not(bits_and(has_choice, is_kept)));
    best = select(takes_next, at(values, tap), best);
    chosen = select(takes_next, at(places, tap), chosen);
    has_choice = bits_or(has_choice, takes_next);
  }
  chosen = chosen.dense();
  Places result(static_cast<std::size_t>(chosen.element_count()));
  std::memcpy(result.data(), chosen.bytes().data(), chosen.bytes().size());
  return result;
}

Tensor select_and_scatter(const Call& call) {
  const Tensor& source = call.operand(1);
  const Places places = source.element_count() > 0 ? choose_in_windows(call) : Places{};
  return Reducer{call}.scatter({broadcast(call.operand(2), call.shape())}, places, {source})[0];
}

void map_types(const Check& check) {
  const ElementTypes arguments = mapped(check.operands, &TensorType::element);
  check_region(check, "body", arguments, {check.node.type.element});
}

Tensor map(const Call& call) {
  return run_region(region_of(call.node, "body"), call.operands, call.arithmetic)[0];
}

/// Any other fold takes its terms one at a time.
KernelLoop fold_loop(const Node& node, Index terms) {
  const bool is_one_step =
      node.attributes.has("combiner") &&
      is_one_of(node.choice("combiner"), {"add", "maximum", "minimum", "and", "or"});
  return {terms, is_one_step ? 0 : terms};
}

KernelLoop reduce_loop(const Check& check) {
  return fold_loop(check.node, check.shape().at(check.node.list("dimensions")).element_count());
}

KernelLoop window_loop(const Check& check) {
  const Node& node = check.node;
  const Shape sizes{node.list("window_dimensions")};
  const Index taps = sizes.element_count();
  for (Index axis = 0; axis < sizes.rank(); ++axis) {
    const bool is_running = sizes[axis] == taps && check.shape()[axis] == taps &&
                            node.list("padding_low")[axis] == taps - 1;
    if (is_running && node.type.shape == check.shape() && node.attributes.has("combiner")) {
      return fold_loop(node, std::min(taps, running_block));
    }
  }
  return fold_loop(node, taps);
}

KernelLoop selection_loop(const Check& check) {
  const Index taps = Shape{check.node.list("window_dimensions")}.element_count();
  return {taps, taps};
}

std::optional<Index> only_reduced_axis(const Node& node, Index /*rank*/) {
  const Indices& axes = node.list("dimensions");
  return axes.size() == 1 ? std::optional{axes[0]} : std::nullopt;
}

}  // namespace

Operators folds() {
  using enum AttributeType;
  return {
      summing("ulpscope.reduce", "reduce",
              "Combines the elements along the listed axes, in row-major order", reduce,
              {.parents = {2, ParentCount::unlimited},
               .attributes = with_reducer({{"dimensions", naturals}}),
               .domain = Domain::all,
               .shape_rule = fold_shape,
               .type_rule = fold_types,
               .is_initial_value = is_in_second_half,
               .loop = reduce_loop,
               .footprint = trace_reduction,
               .positive = Positive::like_result,
               .choice_axis = only_reduced_axis}),
      summing("ulpscope.reduce_window", "pool",
              "Combines the cells of each window. Padding holds the initial value", reduce_window,
              {.parents = {2, ParentCount::unlimited},
               .attributes = with_reducer({{"window_dimensions", naturals},
                                           {"window_strides", bounds},
                                           {"padding_low", integers},
                                           {"padding_high", integers},
                                           {"base_dilations", naturals},
                                           {"window_dilations", bounds}}),
               .domain = Domain::all,
               .shape_rule = reduce_window_shape,
               .type_rule = fold_types,
               .is_initial_value = is_in_second_half,
               .loop = window_loop}),
      summing("ulpscope.select_and_scatter", "unpool",
              "Sends each element of the second operand to one chosen cell of its window",
              select_and_scatter,
              {.parents = {3},
               .attributes = with_reducer({{"window_dimensions", naturals},
                                           {"window_strides", bounds},
                                           {"padding_low", integers},
                                           {"padding_high", integers},
                                           {"select", region}}),
               .domain = Domain::all,
               .shape_rule = select_and_scatter_shape,
               .type_rule = select_and_scatter_types,
               .is_initial_value = [](const Node& /*node*/,
                                      std::size_t operand) { return operand == 2; },
               .loop = selection_loop}),
      general("ulpscope.map", "map", "Applies a program on scalars at each place", map,
              {.parents = {1, ParentCount::unlimited},
               .attributes = {{"body", region}},
               .domain = Domain::all,
               .type_rule = map_types,
               .footprint = trace_elements}),
      general("ulpscope.fixed_map", "map",
              "Applies a program on scalars whose types and rounding no plan changes", map,
              {.parents = {1, ParentCount::unlimited},
               .attributes = {{"body", region}},
               .domain = Domain::all,
               .type_rule = map_types,
               .keeps_types = true,
               .footprint = trace_elements}),
  };
}

}  // namespace ulpscope::ops
