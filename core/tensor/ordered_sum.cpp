#include "tensor/ordered_sum.hpp"

#include <array>
#include <optional>
#include <utility>

#include "tensor/storage.hpp"

namespace ulpscope {
namespace {

ElementType accumulator_of(const ElementType& type, const SumRule& rule) {
  return type.is_float() ? rule.accumulator.value_or(type.format()) : type;
}

}  // namespace

OrderedSum::OrderedSum(Contraction contraction, const ArithmeticSettings& settings, bool multiplies)
    : contraction_{std::move(contraction)}, settings_{settings}, multiplies_{multiplies} {
  const ElementType& type = contraction_.type;
  const ElementType accumulator = accumulator_of(type, settings.sums);
  make_term_ = multiplies ? ScalarOperation::of(Operation::multiply, type, accumulator)
                          : ScalarOperation::cast(type, accumulator, Rounding::nearest_even);
  add_ = ScalarOperation::of(Operation::add, accumulator, accumulator);
}

Rounded OrderedSum::compute(std::size_t element, const Listener& listener) const {
  const auto& [type, lhs, rhs, numbering] = contraction_;
  const std::uint64_t number = numbering.of(element);
  const auto [row, column] = contraction_.starts_of(element);

  Flags flags = Flags::none;
  std::uint64_t step_count = 0;
  const auto step = [&](const ScalarOperation& operation, std::span<const Word> operands,
                        std::optional<Index> term) {
    const Rounded result = operation.apply(operands, settings_.rounding,
                                           stochastic_draw(settings_.key, number, step_count++));
    flags |= result.flags;
    if (listener) {
      listener(operation, operands, result, term);
    }
    return result.word;
  };
  const auto term_at = [&](std::size_t term) {
    const std::size_t size = type.word_size();
    const std::array factors{
        load_word(lhs.storage, size, static_cast<std::size_t>(row + lhs.terms[term])),
        load_word(rhs.storage, size, static_cast<std::size_t>(column + rhs.terms[term]))};
    if (!multiplies_ && (!type.is_float() || add_.result_type.format().holds(type.format()))) {
      const Rounded widened = make_term_.plain(std::span{factors}.last(1));
      flags |= widened.flags;
      return widened.word;
    }
    return step(make_term_, std::span{factors}.last(multiplies_ ? 2 : 1), term);
  };
  const std::size_t count = lhs.terms.size();
  const auto fold = [&](std::size_t first, std::size_t last) {
    Word total;
    for (std::size_t place = first; place < last; ++place) {
      const std::size_t term = settings_.sums.order == Order::reverse ? count - 1 - place : place;
      total = step(add_, std::array{total, term_at(term)}, term);
    }
    return total;
  };
  const Word total = sum_in_order(
      settings_.sums, 0, count, fold,
      [&](const Word& x, const Word& y) { return step(add_, std::array{x, y}, std::nullopt); });
  // Hardware does not keep track of which NaN won, so the lanes could not repeat it.
  const ElementType& result = add_.result_type;
  return {
      result.is_float() && result.format().is_nan(total) ? result.format().default_nan() : total,
      flags};
}

}  // namespace ulpscope
