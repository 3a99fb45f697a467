// Finding which elements to keep. How many there are depends on the values, so each result has a
// fixed size, and a guard on the count says whether that size is right.

#include <algorithm>

#include "ops/families.hpp"
#include "ops/order.hpp"
#include "ops/rules.hpp"
#include "tensor/limits.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

constexpr IntegerFormat place_type{.is_signed = true, .width = 64};

void require_rank(const Check& check, std::size_t operand, Index rank) {
  if (check.shape(operand).rank() != rank) {
    fail(error(codes::rank_mismatch, check.name, " needs ", counted(rank, "axis", "axes"), " in ",
               operand_name(check, operand), ", but got the shape ", check.shape(operand)));
  }
}

void gives_places(const Check& check) { require_result_type(check, place_type); }

Tensor tensor_of_places(const Indices& places, const Shape& shape) {
  TensorBuffer result{place_type, shape};
  for (std::size_t i = 0; i < places.size(); ++i) {
    result.set(i, Word{static_cast<std::uint64_t>(places[i])});
  }
  return std::move(result).finish();
}

Indices places_of_true(const Tensor& mask) {
  const Tensor dense = mask.dense();
  Indices places;
  for (Index place = 0; const std::byte is_true : dense.bytes()) {
    if (is_true != std::byte{}) {
      places.push_back(place);
    }
    ++place;
  }
  return places;
}

Shape true_places_shape(const Check& check) { return {check.node.integer("count")}; }

void true_places_types(const Check& check) {
  require_operand_type(check, 0, ElementType::boolean());
  gives_places(check);
}

Tensor true_places(const Call& call) {
  Indices places = places_of_true(call.operand());
  places.resize(static_cast<std::size_t>(call.shape()[0]));
  return tensor_of_places(places, call.shape());
}

/// In row-major order. Both zeros have one key, and all NaNs the greatest.
std::vector<Word> sorting_keys(const Tensor& x) {
  const ElementType& type = x.element_type();
  std::vector<Word> keys(storable_count(x.shape(), sizeof(Word)));
  ElementReader elements{x};
  for (Word& key : keys) {
    const Word word = elements.next_word();
    const auto order = compare_exactly(type, word, Word{});
    key = order == std::partial_ordering::unordered
              ? Word::ones(type.width())
              : total_order_key(type, std::is_eq(order) ? Word{} : word);
  }
  return keys;
}

Shape row_groups_shape(const Check& check) {
  require_rank(check, 0, 2);
  return {check.shape()[0]};
}

Tensor row_groups(const Call& call) {
  const std::vector<Word> keys = sorting_keys(call.operand());
  const auto length = static_cast<std::size_t>(call.operand().shape()[1]);
  const auto is_less = [&](Index lhs, Index rhs) {
    return std::ranges::lexicographical_compare(std::span{keys}.subspan(lhs * length, length),
                                                std::span{keys}.subspan(rhs * length, length));
  };
  Indices order = indices_below(call.shape()[0]);
  std::ranges::stable_sort(order, is_less);

  // By row: the first that equals it.
  Indices firsts(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool is_new = i == 0 || is_less(order[i - 1], order[i]);
    firsts[order[i]] = is_new ? order[i] : firsts[order[i - 1]];
  }
  Indices groups(order.size());
  Index count = 0;
  for (const Index row : call.node.flag("sorted") ? order : indices_below(std::ssize(order))) {
    groups[row] = firsts[row] == row ? count++ : groups[firsts[row]];
  }
  return tensor_of_places(groups, call.shape());
}

KernelLoop row_groups_loop(const Check& check) {
  constexpr Index comparisons = 32;
  return {.terms = saturating_multiply(check.shape()[1], comparisons)};
}

/// The last axis of each runs through the boxes.
struct Corners {
  /// [2, boxes]
  Tensor low;
  Tensor high;
  /// [1, boxes]
  Tensor area;

  [[nodiscard]] Corners between(Index first, Index count) const {
    return {slice(low, 1, first, count), slice(high, 1, first, count),
            slice(area, 1, first, count)};
  }
};

Tensor area_between(Arithmetic& arithmetic, const Tensor& low, const Tensor& high) {
  const Tensor sides = arithmetic.maximum(arithmetic.subtract(high, low), constant(low, 0));
  return arithmetic.multiply(slice(sides, 0, 0, 1), slice(sides, 0, 1, 1));
}

Corners corners_of(Arithmetic& arithmetic, const Tensor& boxes, const Indices& order) {
  TensorBuffer buffer{boxes.element_type(), {4, std::ssize(order)}};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    buffer.set(i, boxes.at((4 * order[i % order.size()]) + static_cast<Index>(i / order.size())));
  }
  const Tensor columns = std::move(buffer).finish();
  const Tensor low = slice(columns, 0, 0, 2);
  const Tensor high = slice(columns, 0, 2, 2);
  return {low, high, area_between(arithmetic, low, high)};
}

/// Which of the others have an intersection over union with the one box that passes the threshold.
Indices overlapping(Arithmetic& arithmetic, const Corners& one, const Corners& others,
                    const Tensor& threshold) {
  const Tensor shared = area_between(arithmetic, arithmetic.maximum(one.low, others.low),
                                     arithmetic.apply(Operation::minimum, {one.high, others.high}));
  const Tensor united = arithmetic.subtract(arithmetic.add(one.area, others.area), shared);
  // Boxes with no area overlap nothing, and 0 / 0 would raise a flag for them.
  const Tensor has_area = arithmetic.compare(united, Comparison::greater, constant(united, 0));
  const Tensor ratio = arithmetic.divide(shared, select(has_area, united, constant(united, 1)));
  return places_of_true(arithmetic.compare(ratio, Comparison::greater, threshold));
}

/// `order` lists the candidates, the best first.
Indices survivors(Arithmetic& arithmetic, const Tensor& boxes, const Indices& order,
                  const Tensor& threshold, Index most) {
  const Corners corners = corners_of(arithmetic, boxes, order);
  const Index count = std::ssize(order);
  std::vector<bool> is_suppressed(order.size());
  Indices kept;
  for (Index i = 0; i < count && std::ssize(kept) < most; ++i) {
    if (is_suppressed[i]) {
      continue;
    }
    kept.push_back(order[i]);
    for (const Index later : overlapping(arithmetic, corners.between(i, 1),
                                         corners.between(i + 1, count - i - 1), threshold)) {
      is_suppressed[i + 1 + later] = true;
    }
  }
  return kept;
}

Shape suppress_shape(const Check& check) {
  require_rank(check, 1, 3);
  const Shape& scores = check.shape(1);
  require_shape(check, 0, {scores[0], scores[2], 4});
  require_shape(check, 2, scores);
  require_scalar(check, 3, "threshold");
  return scores.with(2, std::min(scores[2], check.node.integer("most")));
}

void suppress_types(const Check& check) {
  if (!check.element().is_float()) {
    fail(error(codes::type_mismatch, check.name, " needs boxes of floats, not ", check.element()));
  }
  require_operand_type(check, 2, ElementType::boolean());
  require_operand_type(check, 3, check.element());
  gives_places(check);
}

Tensor suppress(const Call& call) {
  const Index most = call.shape()[2];
  Indices chosen;
  for (Index image = 0; image < call.shape()[0]; ++image) {
    const Tensor boxes = slice(call.operand(0), 0, image, 1).dense();
    for (Index label = 0; label < call.shape()[1]; ++label) {
      const auto line_of = [&](const Tensor& x) {
        return slice(slice(x, 0, image, 1), 1, label, 1);
      };
      Indices order = places_of_true(line_of(call.operand(2)));
      const std::vector<Word> keys = sorting_keys(line_of(call.operand(1)));
      std::ranges::stable_sort(order, [&](Index lhs, Index rhs) { return keys[lhs] > keys[rhs]; });
      Indices kept = survivors(call.arithmetic, boxes, order, call.operand(3), most);
      kept.resize(static_cast<std::size_t>(most), -1);
      chosen.append_range(kept);
    }
  }
  return tensor_of_places(chosen, call.shape());
}

KernelLoop suppress_loop(const Check& check) {
  return {.terms = check.shape(0)[1], .steps = check.node.type.shape.element_count()};
}

}  // namespace

Operators filters() {
  using enum AttributeType;
  return {
      {.kind = "ulpscope.true_places",
       .tag = "where",
       .description = "The row-major indices of the first true elements, and then zeros",
       .parents = {1},
       .attributes = {{"count", natural}},
       .domain = Domain::all,
       .shape_rule = true_places_shape,
       .type_rule = true_places_types,
       .kernel = true_places},
      {.kind = "ulpscope.row_groups",
       .tag = "group",
       .description = "Numbers the distinct rows of a matrix, as sorted or as they first appear",
       .parents = {1},
       .attributes = {{"sorted", boolean}},
       .domain = Domain::all,
       .shape_rule = row_groups_shape,
       .type_rule = gives_places,
       .kernel = row_groups,
       .loop = row_groups_loop},
      {.kind = "ulpscope.suppress",
       .tag = "nms",
       .description = "Of boxes, scores, candidates and a threshold: the indices of the boxes that "
                      "no better one overlaps, and then -1",
       .parents = {4},
       .attributes = {{"most", bound}},
       .domain = Domain::all,
       .shape_rule = suppress_shape,
       .type_rule = suppress_types,
       .kernel = suppress,
       .loop = suppress_loop},
  };
}

}  // namespace ulpscope::ops
