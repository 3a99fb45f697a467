// Operators whose shapes depend on the values that they select from. Only the count is fixed, so a
// plan that selects as many elements, but others, goes on with its own.

#include "codecs/onnx/flow/flow_site.hpp"
#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

Value as_vector(const Value& x) { return reshape(x, {x.shape().element_count()}); }

Value places_where(const Site& site, const Value& mask) {
  const Value line = as_vector(mask);
  const Index count = decided(site, sum(convert(line, int64), {0}), Decision::count);
  return make("ulpscope.true_places", {line}, {{"count", count}}, int64);
}

/// For each axis, the index along it of each row-major place.
Values coordinates_of(const Value& places, const Shape& shape) {
  Values coordinates;
  Value rest = places;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    const Index length = std::max<Index>(shape.from(axis + 1).element_count(), 1);
    const Value stride = integers(places.builder(), {length}, {});
    coordinates.push_back(rest / stride);
    rest = rest - (coordinates.back() * stride);
  }
  return coordinates;
}

/// Without an axis, the operator works on all the elements in a row.
std::pair<Value, Index> input_and_axis(const Site& site) {
  const Value x = site.input();
  return site.has("axis") ? std::pair{x, site.axis(site.integer("axis"), x.rank())}
                          : std::pair{as_vector(x), Index{0}};
}

Results non_zero(const Site& site) {
  const Value x = site.input();
  const Value places = places_where(site, compare(x, "NE", x.number(0)));
  if (x.rank() == 0) {
    return broadcast(places.number(0), Shape{0} + places.shape());
  }
  return stack(coordinates_of(places, x.shape()), 0);
}

Results compress(const Site& site) {
  const auto [x, axis] = input_and_axis(site);
  const Value condition = site.input_of_rank(1, 1, 1);
  if (!condition.element().is_bool()) {
    site.refuse(codes::type_mismatch, "needs bools as its condition, not ", condition.element());
  }
  const Index length = std::min(condition.shape()[0], x.shape()[axis]);
  return take(x, axis, places_where(site, slice(condition, 0, 0, length)));
}

/// Combines each update into the element of `start` that its group names.
Value combine_by_group(const Value& start, const Value& groups, const Value& updates,
                       std::string_view combiner) {
  return make("ulpscope.scatter", {start, groups, updates},
              {{"update_window_dims", Indices{}},
               {"inserted_window_dims", Indices{0}},
               {"input_batching_dims", Indices{}},
               {"scatter_indices_batching_dims", Indices{}},
               {"scatter_dims_to_operand_dims", Indices{0}},
               {"index_vector_dim", Index{1}},
               {"combiner", text(combiner)}});
}

Results unique(const Site& site) {
  const auto [x, axis] = input_and_axis(site);
  const Index length = x.shape()[axis];
  Indices order = x.shape().other_axes({axis});
  const Index row_length = x.shape().at(order).element_count();
  order.insert(order.begin(), axis);
  const Value groups =
      make("ulpscope.row_groups", {reshape(permute(x, order), {length, row_length})},
           {{"sorted", site.flag("sorted", true)}}, int64);
  const Value one = groups.number(1);
  const Shape distinct{length == 0 ? 0
                                   : decided(site, greatest(groups, {0}) + one, Decision::count)};

  const Value last = integers(site.builder(), {length - 1}, {});
  const Value firsts = combine_by_group(broadcast(last, distinct), groups,
                                        iota(site.builder(), {length}, 0), "minimum");
  const Value counts = combine_by_group(broadcast(groups.number(0), distinct), groups,
                                        broadcast(one, {length}), "add");
  return Values{take(x, axis, firsts), firsts, groups, counts};
}

/// As [low, low, high, high].
Value ordered_corners(const Site& site, const Value& boxes) {
  const Value first = slice(boxes, 2, 0, 2);
  const Value second = slice(boxes, 2, 2, 2);
  if (!site.flag("center_point_box")) {
    const Value low = minimum(first, second);
    return concatenate({low, maximum(first, second)}, 2);
  }
  const Value half = second / second.number(2);
  const Value low = first - half;
  return concatenate({low, first + half}, 2);
}

Results non_max_suppression(const Site& site) {
  const Value boxes = site.input_of_rank(0, 3, 3);
  const Value scores = site.input_of_rank(1, 3, 3);
  if (boxes.shape() != Shape{scores.shape()[0], scores.shape()[2], 4}) {
    site.refuse(codes::shape_mismatch, "needs 4 numbers for each box that has scores, but got ",
                boxes.shape(), " and ", scores.shape());
  }
  const Index most = site.optional_input(2) ? site.scalar_input(2).known_integers()[0] : 0;
  const Value overlap =
      site.optional_input(3) ? convert(site.scalar_input(3), boxes.element()) : boxes.number(0);
  const Value candidates =
      site.optional_input(4)
          ? compare(scores, "GT", convert(site.scalar_input(4), scores.element()))
          : compare(scores, "EQ", scores);
  const Value chosen =
      make("ulpscope.suppress", {ordered_corners(site, boxes), scores, candidates, overlap},
           {{"most", std::clamp<Index>(most, 0, scores.shape()[2])}}, int64);

  const Value places = places_where(site, compare(chosen, "GE", chosen.number(0)));
  Values columns = coordinates_of(places, chosen.shape());
  columns[2] = take(as_vector(chosen), 0, places);
  return stack(columns, 1);
}

}  // namespace

Rules filter_rules() {
  return {
      {"Compress", compress, {2, {{"axis"}}}},
      {"NonMaxSuppression", non_max_suppression, {5, {{"center_point_box"}}}},
      {"NonZero", non_zero, {1}},
      {"Unique", unique, {1, {{"axis"}, {"sorted"}}}},
  };
}

}  // namespace ulpscope::onnx
