#include "tensor/operation.hpp"

#include <stdexcept>

#include "number/cast.hpp"
#include "number/elementary.hpp"
#include "number/integer.hpp"
#include "number/scalar.hpp"

namespace ulpscope {
namespace {

Rounded apply_to_floats(Operation operation, const Format& format, std::span<const Word> x,
                        Rounding rounding) {
  switch (operation) {
    case Operation::add:
      return scalar::add(format, x[0], x[1], rounding);
    case Operation::subtract:
      return scalar::subtract(format, x[0], x[1], rounding);
    case Operation::multiply:
      return scalar::multiply(format, x[0], x[1], rounding);
    case Operation::divide:
      return scalar::divide(format, x[0], x[1], rounding);
    case Operation::remainder:
      return scalar::remainder(format, x[0], x[1]);
    case Operation::power:
      return scalar::power(format, x[0], x[1], rounding);
    case Operation::maximum:
      return scalar::maximum(format, x[0], x[1]);
    case Operation::minimum:
      return scalar::minimum(format, x[0], x[1]);
    case Operation::negate:
      return {scalar::negate(format, x[0])};
    case Operation::absolute:
      return {scalar::absolute(format, x[0])};
    case Operation::square_root:
      return scalar::square_root(format, x[0], rounding);
    case Operation::fused_multiply_add:
      return scalar::fused_multiply_add(format, x[0], x[1], x[2], rounding);
    case Operation::truncate:
      return scalar::round_to_integral(format, x[0], Rounding::toward_zero);
    case Operation::atan2:
      return scalar::atan2(format, x[0], x[1], rounding);
    case Operation::floor:
      return scalar::round_to_integral(format, x[0], Rounding::toward_negative);
  }
  std::unreachable();
}

Word apply_to_integers(Operation operation, const IntegerFormat& format, std::span<const Word> x) {
  switch (operation) {
    case Operation::add:
      return integer::add(format, x[0], x[1]);
    case Operation::subtract:
      return integer::subtract(format, x[0], x[1]);
    case Operation::multiply:
      return integer::multiply(format, x[0], x[1]);
    case Operation::divide:
      return integer::divide(format, x[0], x[1]);
    case Operation::remainder:
      return integer::remainder(format, x[0], x[1]);
    case Operation::power:
      return integer::power(format, x[0], x[1]);
    case Operation::maximum:
      return std::is_lt(integer::compare(format, x[0], x[1])) ? x[1] : x[0];
    case Operation::minimum:
      return std::is_gt(integer::compare(format, x[0], x[1])) ? x[1] : x[0];
    case Operation::negate:
      return integer::negate(format, x[0]);
    case Operation::absolute:
      return integer::absolute(format, x[0]);
    default:
      throw std::logic_error{"the checker let an operation on floats reach integers"};
  }
}

}  // namespace

Rounded apply_exactly(Operation operation, const ElementType& type, std::span<const Word> operands,
                      Rounding rounding) {
  if (type.is_float()) {
    return apply_to_floats(operation, type.format(), operands, rounding);
  }
  // Bools do not wrap: their sum is "or".
  if (type.is_bool() && operation == Operation::add) {
    return {operands[0] | operands[1]};
  }
  return {apply_to_integers(operation, type.integer_format(), operands)};
}

std::partial_ordering compare_exactly(const ElementType& type, const Word& lhs, const Word& rhs) {
  if (type.is_float()) {
    return scalar::compare(type.format(), lhs, rhs);
  }
  return integer::compare(type.integer_format(), lhs, rhs);
}

Rounded cast_exactly(const ElementType& from, const ElementType& to, const Word& operand,
                     Rounding rounding) {
  if (to.is_bool()) {
    const bool is_zero = from.is_float() ? from.format().is_zero(operand) : operand.is_zero();
    return {Word{is_zero ? 0U : 1U}};
  }
  if (from.is_float()) {
    return to.is_float() ? scalar::cast(from.format(), to.format(), operand, rounding)
                         : scalar::cast(from.format(), to.integer_format(), operand);
  }
  if (to.is_float()) {
    return scalar::cast(from.integer_format(), to.format(), operand, rounding);
  }
  return {integer::convert(from.integer_format(), to.integer_format(), operand)};
}

}  // namespace ulpscope
