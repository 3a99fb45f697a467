#include "tensor/scalar_operation.hpp"

#include <array>
#include <utility>

#include "number/cast.hpp"
#include "tensor/blocks.hpp"
#include "tensor/draws.hpp"

namespace ulpscope {
namespace {

/// Indexed by `Operation`.
constexpr std::array<std::string_view, 15> operation_names{
    "add",    "subtract", "multiply", "divide", "remainder", "power", "maximum", "minimum",
    "negate", "abs",      "sqrt",     "fma",    "truncate",  "floor", "atan2"};

/// Indexed by `scalar::Function`.
constexpr std::array<std::string_view, 20> function_names{
    "exp",  "log",   "sin",      "cos",  "tanh", "erf",  "expm1", "log1p", "tan",   "erfc",
    "cbrt", "rsqrt", "logistic", "asin", "acos", "sinh", "cosh",  "asinh", "acosh", "atanh"};

bool can_round(Operation operation) {
  using enum Operation;
  return operation == add || operation == subtract || operation == multiply ||
         operation == divide || operation == power || operation == square_root ||
         operation == fused_multiply_add || operation == atan2;
}

/// Widens the operands, which is exact, and computes on them.
template <class Compute>
auto on_widened(const Format& from, Compute compute) {
  return [from, compute](ScalarOperation::Words operands, const Format& wide, Rounding rounding) {
    std::array<Word, Block::max_operands> widened;
    Flags flags = Flags::none;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Rounded operand = scalar::cast(from, wide, operands[i], rounding);
      widened[i] = operand.word;
      flags |= operand.flags;
    }
    const Rounded result = compute(std::span{widened}.first(operands.size()), wide, rounding);
    return Rounded{result.word, result.flags | flags};
  };
}

}  // namespace

ScalarOperation ScalarOperation::of(Operation operation, const ElementType& type,
                                    const ElementType& result) {
  ScalarOperation scalar{operation_names[std::to_underlying(operation)], type, result};
  scalar.heeds_only_signs = operation == Operation::add || operation == Operation::subtract ||
                            operation == Operation::multiply || operation == Operation::divide ||
                            operation == Operation::fused_multiply_add;
  if (type == result) {
    scalar.plain = [=](Words words) { return apply_exactly(operation, type, words); };
  }
  if (type.is_float() && can_round(operation)) {
    scalar.directed = on_widened(type.format(), [=](Words words, const Format& wide, Rounding to) {
      return apply_exactly(operation, wide, words, to);
    });
  }
  return scalar;
}

ScalarOperation ScalarOperation::of(scalar::Function function, const Format& format) {
  const auto evaluate = [function](Words words, const Format& in, Rounding rounding) {
    return scalar::evaluate(function, in, words[0], rounding);
  };
  return {function_names[std::to_underlying(function)], format, format,
          [=](Words words) { return evaluate(words, format, Rounding::nearest_even); },
          on_widened(format, evaluate)};
}

ScalarOperation ScalarOperation::cast(const ElementType& from, const ElementType& to,
                                      Rounding rounding) {
  const auto convert = [from](Words words, const ElementType& type, Rounding direction) {
    return cast_exactly(from, type, words[0], direction);
  };
  ScalarOperation scalar{"cast", from, to,
                         [=](Words words) { return convert(words, to, rounding); }};
  if (to.is_float()) {
    scalar.directed = convert;
    scalar.is_cast = true;
  }
  return scalar;
}

Rounded ScalarOperation::apply(Words operands, const RoundingRule& rule, std::uint32_t draw) const {
  // A plain cast has its direction built in.
  const RoundingRule plain_rule{is_cast ? rule.direction : Rounding::nearest_even};
  if (!directed || (plain && rule == plain_rule)) {
    return plain(operands);
  }
  const Format& format = result_type.format();
  if (is_cast && rule.saturates && operand_type.is_float() &&
      operand_type.format().is_infinite(operands[0])) {
    return {format.largest(operand_type.format().sign(operands[0])),
            Flags::overflow | Flags::inexact};
  }
  return round_by_rule(
      format, is_cast ? format : operand_type.format(), rule, draw,
      [&](const Format& wide, Rounding rounding) { return directed(operands, wide, rounding); });
}

ScalarStep ScalarOperation::describe(Words operands, const Rounded& result) const {
  ScalarStep step{.operation = name, .result = {result_type, result.word}, .flags = result.flags};
  for (const Word& operand : operands) {
    step.operands.push_back({operand_type, operand});
  }
  const Format widest = Format::standard(Format::max_exponent_bits, 492);
  // In the very widest formats there is no room left to show what was lost.
  if (directed && operand_type.width() <= RoundingRule::max_width &&
      result_type.width() <= RoundingRule::max_width) {
    const Rounded precise = directed(operands, widest, Rounding::toward_zero);
    step.precise = {widest, precise.word};
    step.is_complete = !has(precise.flags, Flags::inexact);
  }
  return step;
}

std::uint32_t stochastic_draw(std::uint64_t key, std::uint64_t element, std::uint64_t step) {
  return Draws{key, element}.at(step);
}

}  // namespace ulpscope
