#include "tensor/devices/device_sum.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "number/cast.hpp"
#include "number/scalar.hpp"
#include "tensor/storage.hpp"

namespace ulpscope {

Rounded sum_on_device(const Contraction& contraction, const DeviceRule& rule, std::size_t element,
                      const DeviceListener& listener) {
  constexpr Format single = formats::float32;
  const auto value_at = [&](const Contraction::Operand& operand, std::ptrdiff_t start, Index term) {
    const auto place = static_cast<std::size_t>(start + operand.terms[term]);
    return scalar::to_double(rule.unit.operands,
                             load_word(operand.storage, contraction.type.word_size(), place));
  };
  const auto [row, column] = contraction.starts_of(element);
  Flags flags = Flags::none;
  std::vector<FactorPair> pairs;
  const auto sum_run = [&](Index first, Index last) {
    double sum = 0;
    for (Index start = first; start < last; start += rule.unit.block_length) {
      pairs.clear();
      for (Index term = start; term < std::min(start + rule.unit.block_length, last); ++term) {
        pairs.push_back(
            {value_at(contraction.lhs, row, term), value_at(contraction.rhs, column, term)});
      }
      const BlockSum block = add_block(rule.unit, pairs, sum);
      if (listener.on_block) {
        listener.on_block(start, pairs, sum, block);
      }
      sum = block.result;
      flags |= block.flags;
    }
    return std::isnan(sum) ? Word{device_nan} : scalar::from_double(single, sum);
  };

  const Index count = std::ssize(contraction.lhs.terms);
  Word total = rule.promotion == 0 ? sum_run(0, count) : Word{};
  for (Index first = 0; rule.promotion > 0 && first < count; first += rule.promotion) {
    const Word run = sum_run(first, std::min(first + rule.promotion, count));
    const Rounded result = scalar::add(single, total, run, Rounding::nearest_even);
    if (listener.on_promotion) {
      listener.on_promotion(total, run, result);
    }
    total = result.word;
    flags |= result.flags;
  }
  return {single.is_nan(total) ? Word{device_nan} : total, flags};
}

}  // namespace ulpscope
