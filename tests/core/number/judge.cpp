#include "number/judge.hpp"

#include <algorithm>
#include <cstring>
#include <memory_resource>
#include <string>
#include <utility>
#include <vector>

#include "number/printing.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

/// The judge allocates for every number. It is not under test, and through the address sanitizer's
/// allocator that would be a third of the tests' time. This runs before any number is made.
[[gnu::constructor(101)]] void pool_numbers() {
  static auto* const pool = new std::pmr::unsynchronized_pool_resource;
  mp_set_memory_functions([](std::size_t size) { return pool->allocate(size); },
                          [](void* old, std::size_t old_size, std::size_t size) {
                            void* const moved = pool->allocate(size);
                            std::memcpy(moved, old, std::min(old_size, size));
                            pool->deallocate(old, old_size);
                            return moved;
                          },
                          [](void* block, std::size_t size) { pool->deallocate(block, size); });
}

/// A word taken apart.
struct Fields {
  bool negative = false;
  long exponent = 0;
  mpz_class fraction;
};

long full_exponent(const Format& format) { return (1L << format.exponent_bits) - 1; }
mpz_class full_fraction(const Format& format) { return (mpz_class{1} << format.fraction_bits) - 1; }
mpz_class quiet_bit(const Format& format) { return mpz_class{1} << (format.fraction_bits - 1); }

Fields split(const Format& format, const Word& word) {
  mpz_class bits = to_integer(word);
  mpz_class fraction = bits & full_fraction(format);
  bits >>= format.fraction_bits;
  const long high = bits.get_si();
  return {high > full_exponent(format), high & full_exponent(format), std::move(fraction)};
}

Word join(const Format& format, const Fields& fields) {
  mpz_class bits = fields.exponent + (fields.negative ? 1L << format.exponent_bits : 0);
  bits <<= format.fraction_bits;
  bits += fields.fraction;
  return to_word(bits);
}

bool is_nan(const Format& format, const Fields& fields) {
  switch (format.encoding) {
    case Encoding::ieee:
      return fields.exponent == full_exponent(format) && fields.fraction != 0;
    case Encoding::finite_max_nan:
      return fields.exponent == full_exponent(format) && fields.fraction == full_fraction(format);
    case Encoding::finite_unsigned_zero:
      return fields.negative && fields.exponent == 0 && fields.fraction == 0;
    case Encoding::finite:
      return false;
  }
  std::unreachable();
}

bool is_signalling(const Format& format, const Fields& fields) {
  return format.encoding == Encoding::ieee && is_nan(format, fields) &&
         fields.fraction < quiet_bit(format);
}

long top_exponent(const Format& format) {
  return full_exponent(format) - (format.encoding == Encoding::ieee ? 1 : 0);
}

Fields largest(const Format& format, bool negative) {
  const int taken_by_nan = format.encoding == Encoding::finite_max_nan ? 1 : 0;
  return {negative, top_exponent(format), full_fraction(format) - taken_by_nan};
}

Word zero(const Format& format, bool negative) {
  return join(format, {negative && format.encoding != Encoding::finite_unsigned_zero, 0, 0});
}

Word default_nan(const Format& format) {
  if (format.encoding == Encoding::ieee) {
    return join(format, {false, full_exponent(format), quiet_bit(format)});
  }
  return format.encoding == Encoding::finite ? Word{} : infinite_result(format, false);
}

Rounded overflowed(const Format& format, bool negative, Rounding rounding) {
  const Rounding inward = negative ? Rounding::toward_positive : Rounding::toward_negative;
  const bool stops = rounding == Rounding::toward_zero || rounding == inward;
  return {stops ? join(format, largest(format, negative)) : infinite_result(format, negative),
          Flags::overflow | Flags::inexact};
}

struct Count {
  mpz_class magnitude;
  bool inexact = false;
};

/// |value| in units of 2^exponent, after MPFR has rounded the signed value to a whole number.
Count count_units(mpfr_srcptr value, long exponent, Rounding rounding) {
  // Indexed by `Rounding`. Of MPFR's functions, only this kind takes ties away from zero.
  constexpr std::array modes{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD, MPFR_RNDNA, MPFR_RNDA};
  Real units{static_cast<int>(mpfr_get_prec(value))};
  mpfr_div_2si(units, value, exponent, MPFR_RNDN);
  Count count;
  count.inexact = mpfr_rint(units, units, modes[std::to_underlying(rounding)]) != 0;
  mpfr_get_z(count.magnitude.get_mpz_t(), units, MPFR_RNDN);
  count.magnitude = abs(count.magnitude);
  return count;
}

/// Tininess after rounding: to the format's precision, with no lower limit on the exponent.
bool is_tiny(const Format& format, mpfr_srcptr value, Rounding rounding) {
  const long leading = mpfr_get_exp(value) - 1;
  const long least_normal = 1 - format.bias;
  if (leading >= least_normal) {
    return false;
  }
  const long spacing = leading - format.fraction_bits;
  const mpz_class units = count_units(value, spacing, rounding).magnitude;
  return spacing + static_cast<long>(mpz_sizeinbase(units.get_mpz_t(), 2)) <= least_normal;
}

}  // namespace

Real::Real(int precision) {
  [[maybe_unused]] static const int widened =
      mpfr_set_emin(mpfr_get_emin_min() / 4) + mpfr_set_emax(mpfr_get_emax_max() / 4);
  mpfr_init2(&value_, precision);
}

Real::Real(Real&& other) noexcept : value_{std::exchange(other.value_, {})} {}

Real::~Real() {
  if (value_._mpfr_d != nullptr) {
    mpfr_clear(&value_);
  }
}

mpz_class to_integer(const Word& word) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), word.limbs().size(), -1, sizeof(std::uint64_t), 0, 0,
             word.limbs().data());
  return value;
}

Word to_word(const mpz_class& value, int width) {
  mpz_class wrapped;
  mpz_fdiv_r_2exp(wrapped.get_mpz_t(), value.get_mpz_t(), width);
  Word::Limbs limbs{};
  mpz_export(limbs.data(), nullptr, -1, sizeof(std::uint64_t), 0, 0, wrapped.get_mpz_t());
  return Word{limbs};
}

Real value_of(const Format& format, const Word& word) {
  Fields fields = split(format, word);
  Real value{format.fraction_bits + 1};
  if (is_nan(format, fields)) {
    return value;
  }
  if (fields.exponent > top_exponent(format)) {
    mpfr_set_inf(value, 1);
  } else {
    if (fields.exponent != 0) {
      mpz_setbit(fields.fraction.get_mpz_t(), format.fraction_bits);
    }
    const long scale = std::max(fields.exponent, 1L) - format.bias - format.fraction_bits;
    mpfr_set_z_2exp(value, fields.fraction.get_mpz_t(), scale, MPFR_RNDN);
  }
  mpfr_setsign(value, value, fields.negative, MPFR_RNDN);
  return value;
}

Real value_of(double value) {
  Real exact{53};
  mpfr_set_d(exact, value, MPFR_RNDN);
  return exact;
}

Rounded nan_result(const Format& format, std::span<const Word> operands) {
  for (const Word& operand : operands) {
    if (Fields fields = split(format, operand); is_signalling(format, fields)) {
      fields.fraction += quiet_bit(format);
      return {join(format, fields), Flags::invalid};
    }
  }
  for (const Word& operand : operands) {
    if (is_nan(format, split(format, operand))) {
      return {operand};
    }
  }
  return {default_nan(format), Flags::invalid};
}

Word infinite_result(const Format& format, bool negative) {
  switch (format.encoding) {
    case Encoding::ieee:
      return join(format, {negative, full_exponent(format), 0});
    case Encoding::finite_max_nan:
      return join(format, {negative, full_exponent(format), full_fraction(format)});
    case Encoding::finite_unsigned_zero:
      return join(format, {true, 0, 0});
    case Encoding::finite:
      return join(format, largest(format, negative));
  }
  std::unreachable();
}

Rounded rounded(const Format& format, mpfr_srcptr value, Rounding rounding) {
  const bool negative = mpfr_signbit(value);
  if (mpfr_inf_p(value)) {
    return {infinite_result(format, negative)};
  }
  if (mpfr_zero_p(value)) {
    return {zero(format, negative)};
  }
  long exponent = std::max(mpfr_get_exp(value) - 1 + format.bias, 1L);
  auto [units, inexact] =
      count_units(value, exponent - format.bias - format.fraction_bits, rounding);
  Flags flags = inexact ? Flags::inexact : Flags::none;
  if (inexact && is_tiny(format, value, rounding)) {
    flags |= Flags::underflow;
  }
  if (units == 0) {
    return {zero(format, negative), flags};
  }
  if (mpz_tstbit(units.get_mpz_t(), format.fraction_bits + 1) != 0) {
    units /= 2;
    ++exponent;
  }
  const bool is_normal = mpz_tstbit(units.get_mpz_t(), format.fraction_bits) != 0;
  mpz_clrbit(units.get_mpz_t(), format.fraction_bits);
  const Fields fields{negative, is_normal ? exponent : 0, std::move(units)};
  if (fields.exponent > top_exponent(format) || is_nan(format, fields)) {
    return overflowed(format, negative, rounding);
  }
  return {join(format, fields), flags};
}

Real rounded_to_odd(const Format& format, const Computation& compute) {
  const int precision = format.fraction_bits + 3;
  Real value{precision};
  if (compute(value, MPFR_RNDZ) != 0) {
    mpfr_prec_round(value, precision + 1, MPFR_RNDN);
    (mpfr_signbit(value) ? mpfr_nextbelow : mpfr_nextabove)(value);
  }
  return value;
}

Reference unary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [function](mpfr_ptr result, std::span<const Real> operands, mpfr_rnd_t mode) {
    return function(result, operands[0], mode);
  };
}

Reference binary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [function](mpfr_ptr result, std::span<const Real> operands, mpfr_rnd_t mode) {
    return function(result, operands[0], operands[1], mode);
  };
}

void require_same(std::string_view name, const Format& format, std::span<const Word> operands,
                  Rounding rounding, const Rounded& found, const Rounded& expected) {
  if (found == expected) {
    return;
  }
  std::string call{name};
  for (const Word& operand : operands) {
    call += " " + describe(operand);
  }
  FAIL(call, " in ", to_text(format), ", ", describe(rounding), ": expected ", describe(expected),
       ", found ", describe(found));
}

void require_correct(std::string_view name, const Format& format,
                     std::initializer_list<Word> operands, const Reference& reference,
                     const std::function<Rounded(Rounding)>& tested) {
  std::vector<Real> values;
  values.reserve(operands.size());
  bool has_signalling = false;
  for (const Word& operand : operands) {
    values.push_back(value_of(format, operand));
    has_signalling |= mpfr_nan_p(values.back()) && is_signalling(format, split(format, operand));
  }
  mpfr_clear_divby0();
  const Real result = rounded_to_odd(
      format, [&](mpfr_ptr target, mpfr_rnd_t mode) { return reference(target, values, mode); });
  const Flags pole = mpfr_divby0_p() != 0 ? Flags::divide_by_zero : Flags::none;

  const auto expected = [&](Rounding rounding) -> Rounded {
    if (has_signalling || mpfr_nan_p(result)) {
      return nan_result(format, operands);
    }
    if (mpfr_zero_p(result) && rounding == Rounding::toward_negative) {
      // The sign of an exact zero depends on the direction.
      Real downward{2};
      reference(downward, values, MPFR_RNDD);
      return rounded(format, downward, rounding);
    }
    const auto [word, flags] = rounded(format, result, rounding);
    return {word, flags | pole};
  };
  for (const Rounding rounding : all_roundings) {
    require_same(name, format, operands, rounding, tested(rounding), expected(rounding));
  }
}

}  // namespace ulpscope::testing
