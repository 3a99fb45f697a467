// Reading and writing windows at places that a tensor of indices gives. Gather and scatter find
// those places by one rule, whose parts StableHLO names differently for each.

#include <algorithm>
#include <functional>
#include <set>

#include "ops/bits.hpp"
#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/reducer.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "tensor/pieces.hpp"

namespace ulpscope::ops {
namespace {

/// The names of the attributes. The "pieces" are gather's result and scatter's updates.
struct Names {
  /// The axes of the pieces that run through a window. The others run through the indices.
  std::string_view window;
  /// The axes of the operand that a window lacks.
  std::string_view collapsed;
  /// Axes of the operand and of the indices that go in step.
  std::string_view operand_batch;
  std::string_view index_batch;
  /// The axis of the operand for each entry of an index vector.
  std::string_view index_map;

  [[nodiscard]] std::vector<AttributeSpec> specs() const {
    using enum AttributeType;
    return {{window, naturals},
            {collapsed, naturals},
            {operand_batch, naturals},
            {index_batch, naturals},
            {index_map, naturals},
            {"index_vector_dim", natural},
            {"checks_bounds", boolean, true}};
  }
};

constexpr Names gather_names{"offset_dims", "collapsed_slice_dims", "operand_batching_dims",
                             "start_indices_batching_dims", "start_index_map"};
constexpr Names scatter_names{"update_window_dims", "inserted_window_dims", "input_batching_dims",
                              "scatter_indices_batching_dims", "scatter_dims_to_operand_dims"};

/// The axes of the operand that a window runs through.
Indices spanned_axes(const Node& node, const Names& names, const Shape& operand) {
  Indices absent = node.list(names.collapsed);
  absent.append_range(node.list(names.operand_batch));
  return operand.other_axes(absent);
}

/// The axes of the indices, but for the one along which the vectors lie.
Indices batch_axes(const Node& node, const Shape& indices) {
  return indices.other_axes({node.integer("index_vector_dim")});
}

void require_disjoint(const Check& check, std::string_view first, std::string_view second) {
  for (const Index axis : check.node.list(first)) {
    if (std::ranges::contains(check.node.list(second), axis)) {
      fail(error(codes::invalid_axis, check.name, " names axis ", axis, " in both ", first, " and ",
                 second)
               .in_field(first));
    }
  }
}

void check_batching(const Check& check, const Names& names, const Shape& indices) {
  const Indices& of_operand = checked_axes(check, names.operand_batch, check.shape());
  const Indices& of_indices = checked_axes(check, names.index_batch, indices);
  require_disjoint(check, names.operand_batch, names.collapsed);
  require_disjoint(check, names.operand_batch, names.index_map);
  if (std::ranges::contains(of_indices, check.node.integer("index_vector_dim"))) {
    fail(error(codes::invalid_axis, check.name, " cannot batch over its index_vector_dim")
             .in_field(names.index_batch));
  }
  if (check.shape().at(of_operand) != indices.at(of_indices)) {
    fail(error(codes::shape_mismatch, check.name, " batches over the dimensions ",
               check.shape().at(of_operand), " of its operand, but ", indices.at(of_indices),
               " of its indices")
             .in_field(names.index_batch)
             .expecting(check.shape().at(of_operand), indices.at(of_indices)));
  }
}

void check_numbering(const Check& check, const Names& names, const Shape& indices) {
  const Index vector_axis = check.node.integer("index_vector_dim");
  if (vector_axis > indices.rank()) {
    fail(error(codes::invalid_axis, check.name, " has index_vector_dim ", vector_axis,
               ", but its indices have the shape ", indices)
             .in_field("index_vector_dim")
             .expecting(text("at most ", indices.rank()), vector_axis));
  }
  checked_list(check, names.index_map, vector_axis < indices.rank() ? indices[vector_axis] : 1);
  checked_axes(check, names.index_map, check.shape());
  checked_axes(check, names.collapsed, check.shape());
  check_batching(check, names, indices);

  const Indices& window =
      checked_list(check, names.window, std::ssize(spanned_axes(check.node, names, check.shape())));
  const Index rank = std::ssize(window) + std::ssize(batch_axes(check.node, indices));
  if (std::ranges::adjacent_find(window, std::greater_equal{}) != window.end() ||
      (!window.empty() && window.back() >= rank)) {
    fail(error(codes::invalid_axis, check.name, " needs rising axes below ", rank, " in ",
               names.window)
             .in_field(names.window)
             .expecting(text("rising axes below ", rank), window));
  }
}

/// The shape of the pieces, whose windows have these extents.
Shape pieces_shape(const Node& node, const Names& names, const Shape& indices,
                   const Shape& window) {
  Indices extents = indices.at(batch_axes(node, indices)).extents();
  for (Index i = 0; i < window.rank(); ++i) {
    extents.insert(extents.begin() + static_cast<std::ptrdiff_t>(node.list(names.window)[i]),
                   window[i]);
  }
  return Shape{extents};
}

/// The next index in row-major order.
void advance(Indices& index, const Shape& shape) {
  for (Index axis = shape.rank() - 1; axis >= 0 && ++index[axis] == shape[axis]; --axis) {
    index[axis] = 0;
  }
}

/// For each index vector in turn, where its window starts on each axis of the operand.
Indices window_starts(const Node& node, const Names& names, const Tensor& indices, Index rank) {
  const Index vector_axis = node.integer("index_vector_dim");
  const Tensor vectors =
      vector_axis < indices.rank() ? move_axis(indices, vector_axis, indices.rank() - 1) : indices;
  const Shape batch = indices.shape().at(batch_axes(node, indices.shape()));
  const Indices& operand_batch = node.list(names.operand_batch);
  const Indices& index_batch = node.list(names.index_batch);

  Indices starts;
  ElementReader entries{vectors};
  Indices index(batch.extents().size());
  for (Index left = batch.element_count(); left > 0; --left, advance(index, batch)) {
    Indices start(static_cast<std::size_t>(rank));
    for (const Index axis : node.list(names.index_map)) {
      start[axis] = index_value(indices.element_type(), entries.next_word());
    }
    for (std::size_t i = 0; i < operand_batch.size(); ++i) {
      start[operand_batch[i]] = index[index_batch[i] - (index_batch[i] > vector_axis ? 1 : 0)];
    }
    starts.append_range(start);
  }
  return starts;
}

/// For each element of the pieces, its place in the operand, or `nowhere` if that is outside.
Places places_in(const Shape& operand, const Shape& pieces, const Indices& starts, const Node& node,
                 const Names& names) {
  const Indices& window = node.list(names.window);
  const Indices batch = pieces.other_axes(window);
  const Indices spanned = spanned_axes(node, names, operand);
  Places places(static_cast<std::size_t>(pieces.element_count()));
  Indices index(pieces.extents().size());
  Indices offsets(operand.extents().size());
  for (Place& place : places) {
    Index vector = 0;
    for (const Index axis : batch) {
      vector = (vector * pieces[axis]) + index[axis];
    }
    for (std::size_t i = 0; i < window.size(); ++i) {
      offsets[spanned[i]] = index[window[i]];
    }
    for (Index axis = 0; axis < operand.rank() && place != nowhere; ++axis) {
      const Index cell = starts[(vector * operand.rank()) + axis] + offsets[axis];
      const bool is_inside = cell >= 0 && cell < operand[axis];
      place = is_inside ? static_cast<Place>((place * operand[axis]) + cell) : nowhere;
    }
    advance(index, pieces);
  }
  return places;
}

void require_window_fits(const Check& check, const Shape& window, const Shape& room) {
  if (!std::ranges::equal(window, room, std::less_equal{})) {
    fail(
        error(codes::shape_mismatch, check.name, " cannot fit a window of ", window, " into ", room)
            .expecting(text("at most ", room), window));
  }
}

Shape gather_shape(const Check& check) {
  const Shape sizes{checked_list(check, "slice_sizes", check.shape().rank())};
  check_numbering(check, gather_names, check.shape(1));
  require_window_fits(check, sizes, check.shape());
  const Indices spanned = spanned_axes(check.node, gather_names, sizes);
  Shape shape = pieces_shape(check.node, gather_names, check.shape(1), sizes.at(spanned));
  for (const Index axis : sizes.other_axes(spanned)) {
    if (sizes[axis] > 1 || (sizes[axis] == 0 && shape.element_count() > 0)) {
      fail(error(codes::invalid_attribute, check.name, " drops axis ", axis,
                 ", so its slice size must be 1, not ", sizes[axis])
               .in_field("slice_sizes")
               .expecting(1, sizes[axis]));
    }
  }
  return shape;
}

void gather_types(const Check& check) {
  require_operand_type(check, 0, check.node.type.element);
  require_integer_operand(check, 1);
}

/// Of a deferred table, only the rows that are picked. The starts then count among those.
Tensor picked_rows(const Tensor& table, const Node& node, Indices& starts) {
  const Indices& indexed = node.list(gather_names.index_map);
  const auto axis = std::ranges::find_if(
      indexed, [&](Index each) { return node.list("slice_sizes")[each] == 1; });
  if (!table.is_deferred() || axis == indexed.end()) {
    return table;
  }
  std::set<Index> picked;
  for (Index i = *axis; i < std::ssize(starts); i += table.rank()) {
    picked.insert(starts[i]);
  }
  const Indices rows{std::from_range, picked};
  for (Index i = *axis; i < std::ssize(starts); i += table.rank()) {
    starts[i] = std::ranges::lower_bound(rows, starts[i]) - rows.begin();
  }
  return load_indices(table, *axis, rows);
}

/// Stops the run, if the node asks for that, where a window of these sizes leaves the operand.
void check_bounds(const Node& node, const Indices& starts, const Shape& shape,
                  const Indices& sizes) {
  if (!is_set(node, "checks_bounds")) {
    return;
  }
  for (Index i = 0; i < std::ssize(starts); ++i) {
    if (const Index axis = i % shape.rank();
        starts[i] < 0 || starts[i] > shape[axis] - sizes[axis]) {
      fail(error(codes::domain_error, "the index ", starts[i], " is out of range for dimension ",
                 axis, " of ", shape)
               .with_fix("check the inputs that the index comes from, such as token ids"));
    }
  }
}

Tensor gather(const Call& call) {
  const Shape& shape = call.operand().shape();
  const Indices& sizes = call.node.list("slice_sizes");
  Indices starts = window_starts(call.node, gather_names, call.operand(1), shape.rank());
  check_bounds(call.node, starts, shape, sizes);
  for (Index i = 0; i < std::ssize(starts); ++i) {
    const Index axis = i % shape.rank();
    starts[i] = std::clamp<Index>(starts[i], 0, shape[axis] - sizes[axis]);
  }
  const Tensor table = picked_rows(call.operand(), call.node, starts).dense();
  const Places places = places_in(table.shape(), call.shape(), starts, call.node, gather_names);
  return reshape(take(table, places), call.shape());
}

Shape scatter_shape(const Check& check) {
  const std::size_t count = check.operands.size() / 2;
  if (check.operands.size() % 2 == 0) {
    fail(error(codes::parent_count, check.name, " needs inputs, indices, and an update for each ",
               "input, but has ", check.operands.size(), " operands in all")
             .in_field("parents")
             .expecting("an odd number", check.operands.size()));
  }
  const Shape& indices = check.shape(count);
  check_numbering(check, scatter_names, indices);
  const Indices& window_axes = check.node.list(scatter_names.window);
  require_least_rank(check, count + 1, window_axes.empty() ? 0 : window_axes.back() + 1);
  const Shape window = check.shape(count + 1).at(window_axes);
  require_window_fits(check, window,
                      check.shape().at(spanned_axes(check.node, scatter_names, check.shape())));
  for (std::size_t i = 0; i < count; ++i) {
    require_shape(check, i, check.shape());
    require_shape(check, count + 1 + i, pieces_shape(check.node, scatter_names, indices, window));
  }
  return check.shape();
}

void scatter_types(const Check& check) {
  const std::size_t count = (check.operands.size() - 1) / 2;
  require_integer_operand(check, count);
  for (std::size_t i = 0; i < count; ++i) {
    require_operand_type(check, count + 1 + i, check.element(i));
  }
  check_reducer(check, check.operands.first(count));
}

Tensor scatter(const Call& call) {
  const std::size_t count = call.operands.size() / 2;
  const Tensors updates{std::from_range, call.operands.last(count)};
  Places places;
  if (updates[0].element_count() > 0) {
    const Indices starts =
        window_starts(call.node, scatter_names, call.operand(count), call.shape().rank());
    check_bounds(call.node, starts, call.shape(), Indices(call.shape().extents().size(), 1));
    places = places_in(call.shape(), updates[0].shape(), starts, call.node, scatter_names);
  }
  const Tensors inputs{std::from_range, call.operands.first(count)};
  return Reducer{call}.scatter(inputs, places, updates)[result_index(call.node)];
}

Indexing gather_indexing(const Check& check) {
  const Indices& axes = check.node.list(gather_names.index_map);
  return {1, check.shape().at(axes), axes.size() == 1 && !is_set(check.node, "checks_bounds")};
}

Indexing scatter_indexing(const Check& check) {
  return {check.operands.size() / 2, check.shape().at(check.node.list(scatter_names.index_map))};
}

/// Updates that meet in one place are combined in turn.
KernelLoop scatter_loop(const Check& check) {
  return {.steps = check.shape(check.operands.size() / 2).element_count()};
}

}  // namespace

Operators indexing() {
  std::vector<AttributeSpec> gather_attributes = gather_names.specs();
  gather_attributes.push_back({"slice_sizes", AttributeType::naturals});
  return {
      movement("ulpscope.gather", "gather",
               "Reads a window at each index. One out of range is clamped, or stops the run",
               gather,
               {.parents = {2},
                .attributes = gather_attributes,
                .shape_rule = gather_shape,
                .type_rule = gather_types,
                .reads_in_pieces = true,
                .indexing = gather_indexing,
                .picks_from = PicksFrom::first}),
      summing(
          "ulpscope.scatter", "scatter",
          "Combines updates into a window at each index. One outside is skipped, or stops the run",
          scatter,
          {.parents = {3, ParentCount::unlimited},
           .attributes = with_reducer(scatter_names.specs()),
           .domain = Domain::all,
           .shape_rule = scatter_shape,
           .type_rule = scatter_types,
           .loop = scatter_loop,
           .indexing = scatter_indexing}),
  };
}

}  // namespace ulpscope::ops
