#pragma once

// The right answers, from MPFR and GMP. The judge reads the four fields of a format and the limbs
// of a word, and calls nothing else in core/.

// MPFR's macros evaluate an argument in a statement of its own, which a temporary does not outlive.
#define MPFR_USE_NO_MACRO

#include <gmpxx.h>
#include <mpfr.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "number/format.hpp"
#include "number/rounding.hpp"

namespace ulpscope::testing {

/// An MPFR number. Its exponent range is far wider than any format's.
class Real {
 public:
  explicit Real(int precision);
  Real(Real&& other) noexcept;
  Real& operator=(Real&&) = delete;
  ~Real();

  // Implicit, so that MPFR's functions take it.
  operator mpfr_ptr() { return &value_; }
  operator mpfr_srcptr() const { return &value_; }

 private:
  __mpfr_struct value_{};
};

mpz_class to_integer(const Word& word);
/// The value modulo 2^width.
Word to_word(const mpz_class& value, int width = Word::max_width);

/// The exact value of any word.
Real value_of(const Format& format, const Word& word);
Real value_of(double value);

/// What an operation with these operands gives if it gives a NaN.
Rounded nan_result(const Format& format, std::span<const Word> operands);

/// The word that stands for an infinity.
Word infinite_result(const Format& format, bool negative);

/// Rounds a value that is not a NaN, taken as exact.
Rounded rounded(const Format& format, mpfr_srcptr value, Rounding rounding);

/// Computes into its first argument, and returns MPFR's ternary value.
using Computation = std::function<int(mpfr_ptr, mpfr_rnd_t)>;

/// A value that rounds to the format as the true result does, in every direction.
Real rounded_to_odd(const Format& format, const Computation& compute);

/// The same as `Computation`, of the values of some operands.
using Reference = std::function<int(mpfr_ptr, std::span<const Real>, mpfr_rnd_t)>;

Reference unary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t));
Reference binary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t));

/// Ends the test case with a report, unless the two are equal.
void require_same(std::string_view name, const Format& format, std::span<const Word> operands,
                  Rounding rounding, const Rounded& found, const Rounded& expected);

/// Requires `tested` to give the reference's word and flags in all six directions.
void require_correct(std::string_view name, const Format& format,
                     std::initializer_list<Word> operands, const Reference& reference,
                     const std::function<Rounded(Rounding)>& tested);

}  // namespace ulpscope::testing
