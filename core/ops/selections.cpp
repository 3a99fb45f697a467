// Choosing elements by their rank.

#include <algorithm>

#include "number/scalar.hpp"
#include "ops/families.hpp"
#include "ops/rows.hpp"

namespace ulpscope::ops {
namespace {

/// For each element, how many beat it. Element j beats element i if it is greater, or if it comes
/// earlier and i is not greater. So a NaN is beaten by just those before it and beats all those
/// after it, and among the numbers the count is the place in a stable sort.
Indices count_betters(const Format& format, const std::vector<Word>& line) {
  Indices betters(line.size());
  Indices numbers;
  for (Index i = 0; i < std::ssize(line); ++i) {
    if (format.is_nan(line[i])) {
      betters[i] = i;
    } else {
      betters[i] = i - std::ssize(numbers);
      numbers.push_back(i);
    }
  }
  std::ranges::stable_sort(numbers, [&](Index lhs, Index rhs) {
    return std::is_gt(scalar::compare(format, line[lhs], line[rhs]));
  });
  for (Index place = 0; place < std::ssize(numbers); ++place) {
    betters[numbers[place]] += place;
  }
  return betters;
}

Tensor top_k_mask(const Call& call) {
  const Format& format = call.element().format();
  const Index k = call.node.integer("k");
  TensorBuffer result{format, call.shape()};
  ElementReader elements{call.operand()};
  std::vector<Word> line(call.shape().rank() > 0 ? call.shape().back() : 1);
  for (std::size_t written = 0; written < result.size();) {
    std::ranges::generate(line, [&] { return elements.next_word(); });
    for (const Index betters : count_betters(format, line)) {
      result.set(written++, betters < k ? format.one() : format.zero());
    }
  }
  return std::move(result).finish();
}

}  // namespace

Operators selections() {
  return {
      general("top_k_mask", "topk",
              "1 at the k greatest elements of the last axis, and 0 elsewhere", top_k_mask,
              {.attributes = {{"k", AttributeType::bound}}}),
  };
}

}  // namespace ulpscope::ops
