// Putting the elements of each line in order. Equal ones keep the order that they had.

#include <algorithm>
#include <bit>
#include <numeric>

#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/geometry.hpp"
#include "ops/order.hpp"
#include "ops/region.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "support/lists.hpp"
#include "tensor/limits.hpp"

namespace ulpscope::ops {
namespace {

Shape sort_shape(const Check& check) {
  checked_axis(check, "dimension");
  return common_shape(check);
}

void sort_types(const Check& check) {
  ElementTypes pairs;
  for (const TensorType& operand : check.operands) {
    pairs.insert(pairs.end(), 2, operand.element);
  }
  check_region(check, "comparator", pairs, {ElementType::boolean()});
  require_result_index(check, check.operands.size());
  require_result_type(check, check.element(result_index(check.node)));
}

/// Two sorted runs that lie side by side, and how far each is used up.
struct Merge {
  Place left;
  Place middle;
  Place right;
  Place end;

  [[nodiscard]] Place written() const { return left + right - middle; }
};

/// For each pair of places, whether the first element goes before the second.
using GoesBefore = std::function<Tensor(const Places&, const Places&)>;

/// All the merges take each step together, so that the comparator runs on many pairs at once.
Places merge_runs(const Places& order, std::vector<Merge> merges, const GoesBefore& goes_before) {
  Places merged(order.size());
  const auto finish_if_one_is_used_up = [&](const Merge& merge) {
    if (merge.left < merge.middle && merge.right < merge.end) {
      return false;
    }
    const Place* const from = order.data();
    std::copy(from + merge.right, from + merge.end,
              std::copy(from + merge.left, from + merge.middle, merged.data() + merge.written()));
    return true;
  };
  for (std::erase_if(merges, finish_if_one_is_used_up); !merges.empty();
       std::erase_if(merges, finish_if_one_is_used_up)) {
    Places lefts;
    Places rights;
    for (const Merge& merge : merges) {
      lefts.push_back(order[merge.left]);
      rights.push_back(order[merge.right]);
    }
    const Tensor overtakes = goes_before(rights, lefts).dense();
    for (std::size_t i = 0; const std::byte is_right_first : overtakes.bytes()) {
      Merge& merge = merges[i++];
      const Place target = merge.written();
      merged[target] = order[is_right_first != std::byte{} ? merge.right++ : merge.left++];
    }
  }
  return merged;
}

/// A merge sort of every line. Even a comparator that is no order gives each element once.
Places sorted_places(Place count, Place length, const GoesBefore& goes_before) {
  Places order(count);
  std::iota(order.begin(), order.end(), Place{0});
  for (Place run = 1; run < length; run *= 2) {
    std::vector<Merge> merges;
    for (Place line = 0; line < count; line += length) {
      for (Place first = line; first < line + length; first += 2 * run) {
        const Place middle = std::min(first + run, line + length);
        merges.push_back({first, middle, middle, std::min(middle + run, line + length)});
      }
    }
    order = merge_runs(order, std::move(merges), goes_before);
  }
  return order;
}

Tensor sort(const Call& call) {
  const Index axis = call.node.integer("dimension");
  const Index last = call.shape().rank() - 1;
  const Tensors lines = mapped(
      call.operands, [&](const Tensor& operand) { return move_axis(operand, axis, last).dense(); });
  const auto goes_before = [&](const Places& firsts, const Places& seconds) {
    Tensors pairs;
    for (const Tensor& operand : lines) {
      pairs.push_back(take(operand, firsts));
      pairs.push_back(take(operand, seconds));
    }
    return run_region(region_of(call.node, "comparator"), pairs, call.arithmetic)[0];
  };
  const Places order = sorted_places(static_cast<Place>(call.shape().element_count()),
                                     static_cast<Place>(call.shape()[axis]), goes_before);
  const Tensor& wanted = lines[result_index(call.node)];
  return move_axis(reshape(take(wanted, order), wanted.shape()), last, axis);
}

KernelLoop sort_loop(const Check& check) {
  const Index length = check.shape()[check.node.integer("dimension")];
  return {std::bit_width(static_cast<std::uint64_t>(length)), 2 * length};
}

Shape top_k_shape(const Check& check) {
  require_least_rank(check, 0, 1);
  const Shape& shape = check.shape();
  const Index k = check.node.integer("k");
  if (k > shape.back()) {
    fail(error(codes::invalid_attribute, check.name, " cannot take ", k,
               " elements from the last axis of ", shape)
             .in_field("k")
             .expecting(text("at most ", shape.back()), k));
  }
  return shape.with(shape.rank() - 1, k);
}

void top_k_types(const Check& check) {
  require_result_index(check, 2);
  const ElementType indices = IntegerFormat{.is_signed = true, .width = 32};
  require_result_type(check, result_index(check.node) == 0 ? check.element() : indices);
}

Tensor top_k(const Call& call) {
  const Tensor& x = call.operand();
  const auto k = static_cast<std::ptrdiff_t>(call.node.integer("k"));
  const bool gives_values = result_index(call.node) == 0;
  TensorBuffer result{call.element(), call.shape()};
  ElementReader elements{x};
  std::vector<Word> line(storable_count({x.shape().back()}, sizeof(Word)));
  Places order(line.size());
  for (std::size_t written = 0; written < result.size();) {
    std::ranges::generate(line, [&] { return elements.next_word(); });
    std::iota(order.begin(), order.end(), Place{0});
    std::ranges::partial_sort(order, order.begin() + k, [&](Place lhs, Place rhs) {
      return line[lhs] == line[rhs] ? lhs < rhs
                                    : total_order_key(x.element_type(), line[lhs]) >
                                          total_order_key(x.element_type(), line[rhs]);
    });
    for (const Place place : std::span{order}.first(k)) {
      result.set(written++, gives_values ? line[place] : Word{place});
    }
  }
  return std::move(result).finish();
}

}  // namespace

Operators sorting() {
  using enum AttributeType;
  return {
      movement("ulpscope.sort", "sort",
               "Sorts all the operands together along one axis, by a comparator", sort,
               {.parents = {1, ParentCount::unlimited},
                .attributes = {{"dimension", natural},
                               {"comparator", region},
                               {"result", natural, true}},
                .shape_rule = sort_shape,
                .type_rule = sort_types,
                .loop = sort_loop}),
      movement("ulpscope.top_k", "topk",
               "The k greatest elements of the last axis, or as result 1 their indices", top_k,
               {.attributes = {{"k", natural}, {"result", natural, true}},
                .shape_rule = top_k_shape,
                .type_rule = top_k_types,
                .choice_axis = [](const Node&, Index rank) { return std::optional{rank - 1}; }}),
  };
}

}  // namespace ulpscope::ops
