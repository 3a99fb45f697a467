#include "tensor/devices/device_story.hpp"

#include <algorithm>
#include <cmath>

#include "number/cast.hpp"
#include "number/scalar.hpp"
#include "tensor/devices/device_sum.hpp"

namespace ulpscope {
namespace {

constexpr std::size_t device_steps_kept = 512;

/// Its operands are the running sum, and what the products add up to.
ScalarStep block_step(const MatrixUnit& unit, Index first_term, std::span<const FactorPair> pairs,
                      double addend, const BlockSum& block) {
  constexpr Format widest = Format::standard(Format::max_exponent_bits, 492);
  Rounded exact;
  const auto add = [&](double term) {
    const Rounded sum =
        scalar::add(widest, exact.word, scalar::from_double(widest, term), Rounding::toward_zero);
    exact = {sum.word, sum.flags | exact.flags};
  };
  for (const FactorPair& pair : pairs) {
    add(pair.product());
  }
  const Word products =
      scalar::cast(widest, formats::float64, exact.word, Rounding::nearest_even).word;
  add(addend);
  const Format format = rounded_format(unit);
  return {.operation = "block",
          .operands = {{format, scalar::from_double(format, addend)}, {formats::float64, products}},
          .result = {format, scalar::from_double(format, block.result)},
          .flags = block.flags,
          .precise = Element{widest, exact.word},
          .is_complete = !has(exact.flags, Flags::inexact),
          .term = first_term};
}

AlignedBlock aligned_block(const MatrixUnit& unit, Index first_term,
                           std::span<const FactorPair> pairs, double addend,
                           const BlockSum& block) {
  using enum AlignedTerm::Role;
  const std::optional<Alignment>& alignment = block.alignment;
  AlignedBlock told{.device = unit.device, .loss = block.loss};
  told.rows.push_back({.role = running_sum,
                       .value = addend,
                       .last_kept = alignment.transform([](auto& it) { return it.addend_place; })});
  for (Index term = first_term; const FactorPair& pair : pairs) {
    told.rows.push_back(
        {.role = product,
         .value = pair.product(),
         .last_kept = alignment.transform([](auto& it) { return it.product_place; }),
         .term = term++,
         .factors = {{unit.operands, scalar::from_double(unit.operands, pair.lhs)},
                     {unit.operands, scalar::from_double(unit.operands, pair.rhs)}}});
  }
  if (alignment) {
    const Format format = rounded_format(unit);
    const int exponent = std::max(std::ilogb(alignment->sum), format.min_exponent());
    told.rows.push_back(
        {.role = sum, .value = alignment->sum, .last_kept = exponent - format.fraction_bits});
  }
  told.rows.push_back({.role = result, .value = block.result});
  return told;
}

}  // namespace

Recording::Story tell_device_sum(const Contraction& contraction, const DeviceRule& rule,
                                 Index element) {
  const Index terms = std::ssize(contraction.lhs.terms);
  const auto promote = ScalarOperation::of(Operation::add, formats::float32, formats::float32);
  Recording::Story story;
  bool has_failed = false;
  bool is_last = false;
  const auto keeps = [&](Flags flags) {
    const bool fails = has(flags, Flags::overflow) || has(flags, Flags::invalid);
    const bool is_kept =
        story.steps.size() < device_steps_kept || is_last || (fails && !has_failed);
    has_failed = has_failed || fails;
    story.omitted_steps += is_kept ? 0 : 1;
    return is_kept;
  };
  const auto on_block = [&](Index first, auto pairs, double addend, const BlockSum& block) {
    is_last = first + std::ssize(pairs) == terms;
    if (keeps(block.flags)) {
      story.steps.push_back(block_step(rule.unit, first, pairs, addend, block));
    }
    if (std::isfinite(block.result) &&
        (!story.block || std::abs(block.loss) > std::abs(story.block->loss))) {
      story.block = aligned_block(rule.unit, first, pairs, addend, block);
    }
  };
  const auto on_promotion = [&](const Word& total, const Word& run, const Rounded& result) {
    if (keeps(result.flags)) {
      story.steps.push_back(promote.describe(std::array{total, run}, result));
      story.steps.back().operation = "promote";
    }
  };
  std::ignore =
      sum_on_device(contraction, rule, static_cast<std::size_t>(element), {on_block, on_promotion});
  return story;
}

}  // namespace ulpscope
