// The half of `Arithmetic` that sums.

#include <algorithm>
#include <optional>
#include <utility>

#include "tensor/arithmetic.hpp"
#include "tensor/lanes/product.hpp"
#include "tensor/ordered_sum.hpp"
#include "tensor/sum_story.hpp"

namespace ulpscope {
namespace {

struct Totals {
  Tensor sums;
  Flags flags;
};

/// Each run of terms is one contraction in lanes, and the runs are added as whole tensors.
Totals sum_in_lanes(Contraction contraction, const Shape& shape, const SumRule& rule) {
  auto& [type, lhs, rhs] = contraction;
  Flags flags = Flags::none;
  if (rule.order == Order::reverse) {
    std::ranges::reverse(lhs.terms);
    std::ranges::reverse(rhs.terms);
  }
  const auto lhs_terms = std::exchange(lhs.terms, {});
  const auto rhs_terms = std::exchange(rhs.terms, {});
  const auto fold = [&](std::size_t first, std::size_t last) {
    lhs.terms.assign_range(std::span{lhs_terms}.subspan(first, last - first));
    rhs.terms.assign_range(std::span{rhs_terms}.subspan(first, last - first));
    TensorBuffer result{type, shape};
    lanes::contract(contraction, result.data(), flags);
    return std::move(result).finish();
  };
  Arithmetic adder;
  Tensor sums = sum_in_order(rule, 0, lhs_terms.size(), fold,
                             [&](const Tensor& x, const Tensor& y) { return adder.add(x, y); });
  return {std::move(sums), flags | adder.flags()};
}

/// No result means that the lanes cannot give what the settings ask for.
std::optional<Totals> try_lanes(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                                Index term_rank, const Shape& shape,
                                const ArithmeticSettings& settings) {
  const Format& format = lhs.element_type().format();
  const Format accumulator = settings.sums.accumulator.value_or(format);
  if (settings.rounding.flushes || !accumulator.holds(format) ||
      !lanes::can_contract(accumulator)) {
    return std::nullopt;
  }
  Arithmetic widener;
  const Tensor left = accumulator == format ? lhs : widener.cast(lhs, accumulator);
  const Tensor right = accumulator == format ? rhs : widener.cast(rhs, accumulator);
  Totals totals = sum_in_lanes({left, right, batch_rank, term_rank}, shape, settings.sums);
  totals.flags |= widener.flags();
  if (settings.rounding.saturates && has(totals.flags, Flags::overflow)) {
    return std::nullopt;
  }
  return totals;
}

Totals sum_exactly(const OrderedSum& sum, const TensorType& type) {
  TensorBuffer result{type.element, type.shape};
  Flags flags = Flags::none;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const Rounded total = sum.compute(i);
    result.set(i, total.word);
    flags |= total.flags;
  }
  return {std::move(result).finish(), flags};
}

}  // namespace

Tensor Arithmetic::contract(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                            Index term_rank) {
  return contract(lhs, rhs, batch_rank, term_rank, true);
}

Tensor Arithmetic::sum(const Tensor& x, Index axis_count) {
  // Multiplying by one is exact, so a sum is a product with ones and shares its kernels.
  const ElementType& type = x.element_type();
  const Shape terms = x.shape().from(x.rank() - axis_count);
  return contract(Tensor::splat(type, terms, constant_word(type, 1)), x, 0, axis_count, false);
}

Tensor Arithmetic::contract(const Tensor& lhs, const Tensor& rhs, Index batch_rank, Index term_rank,
                            bool multiplies) {
  const ElementType& type = lhs.element_type();
  const Shape shape = lhs.shape().before(lhs.rank() - term_rank) +
                      rhs.shape().between(batch_rank, rhs.rank() - term_rank);
  if (lhs.element_count() == 0 || rhs.element_count() == 0) {
    return Tensor::splat(type, shape, Word{});
  }
  ArithmeticSettings settings = type.is_float() ? settings_ : ArithmeticSettings{};
  settings.key = next_key();
  const ElementType accumulator = settings.sums.accumulator ? *settings.sums.accumulator : type;
  // This holds the operands, to whose storage the sum points.
  const auto ordered_sum = [=] {
    return OrderedSum{{lhs, rhs, batch_rank, term_rank}, settings, multiplies};
  };

  std::optional<Totals> totals;
  if (rounds_in_lanes(type)) {
    totals = try_lanes(lhs, rhs, batch_rank, term_rank, shape, settings);
  }
  if (!totals) {
    totals = sum_exactly(ordered_sum(), {accumulator, shape});
  }
  flags_ |= totals->flags;
  if (recording_ != nullptr) {
    totals->sums = recording_->add(
        totals->sums, [ordered_sum](Index element) { return tell_sum(ordered_sum(), element); });
  }
  return accumulator == type ? totals->sums : cast(totals->sums, type);
}

}  // namespace ulpscope
