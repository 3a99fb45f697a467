#include "number/scalar.hpp"

#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

Word with_other_sign(const Format& format, const Word& word) {
  return word.with_bit(format.width() - 1, !word.bit(format.width() - 1));
}

void check_arithmetic(const Format& format, const Word& x, const Word& y) {
  require_correct("add", format, {x, y}, binary(mpfr_add),
                  [&](Rounding rounding) { return scalar::add(format, x, y, rounding); });
  require_correct("multiply", format, {x, y}, binary(mpfr_mul),
                  [&](Rounding rounding) { return scalar::multiply(format, x, y, rounding); });
  require_correct("divide", format, {x, y}, binary(mpfr_div),
                  [&](Rounding rounding) { return scalar::divide(format, x, y, rounding); });

  const bool flips = mpfr_nan_p(value_of(format, y)) && format.has_negative_zero();
  require_correct("subtract", format, {x, flips ? with_other_sign(format, y) : y}, binary(mpfr_sub),
                  [&](Rounding rounding) { return scalar::subtract(format, x, y, rounding); });
}

std::partial_ordering order_of(mpfr_srcptr x, mpfr_srcptr y) {
  return mpfr_unordered_p(x, y) != 0 ? std::partial_ordering::unordered : mpfr_cmp(x, y) <=> 0;
}

/// The operations whose result is always a number of the format.
void check_unrounded(const Format& format, const Word& x, const Word& y) {
  const std::array operands{x, y};
  const Real left = value_of(format, x);
  const Real right = value_of(format, y);
  const std::partial_ordering order = order_of(left, right);
  const auto check = [&](std::string_view name, auto reference, const Rounded& found) {
    Real result{format.precision()};
    reference(result, left, right, MPFR_RNDN);
    // MPFR's maximum and minimum drop a NaN.
    const bool is_nan = mpfr_nan_p(result) || order == std::partial_ordering::unordered;
    require_same(name, format, operands, nearest, found,
                 is_nan ? nan_result(format, operands) : rounded(format, result, nearest));
  };
  check("remainder", mpfr_fmod, scalar::remainder(format, x, y));
  check("maximum", mpfr_max, scalar::maximum(format, x, y));
  check("minimum", mpfr_min, scalar::minimum(format, x, y));
  if (scalar::compare(format, x, y) != order) {
    FAIL("compare ", x, " ", y, " in ", to_text(format));
  }
}

void check_integral(const Format& format, const Word& x) {
  constexpr std::array modes{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD, MPFR_RNDNA, MPFR_RNDA};
  const Real value = value_of(format, x);
  for (std::size_t i = 0; i < modes.size(); ++i) {
    Real whole{format.precision()};
    mpfr_rint(whole, value, modes[i]);
    require_same("round_to_integral", format, {&x, 1}, all_roundings[i],
                 scalar::round_to_integral(format, x, all_roundings[i]),
                 mpfr_nan_p(value) ? nan_result(format, {&x, 1}) : rounded(format, whole, nearest));
  }
}

void check_unary(const Format& format, const Word& x) {
  require_correct("square_root", format, {x}, unary(mpfr_sqrt),
                  [&](Rounding rounding) { return scalar::square_root(format, x, rounding); });
  check_integral(format, x);

  const Word positive = x.with_bit(format.width() - 1, false);
  const bool has_no_sign = !format.has_negative_zero() && positive == Word{};
  REQUIRE(scalar::negate(format, x) == (has_no_sign ? x : with_other_sign(format, x)));
  REQUIRE(scalar::absolute(format, x) == (has_no_sign ? x : positive));
}

void check_fused(const Format& format, const Word& x, const Word& y, const Word& z) {
  const Real left = value_of(format, x);
  const Real right = value_of(format, y);
  const bool is_invalid_product =
      (mpfr_zero_p(left) && mpfr_inf_p(right)) || (mpfr_inf_p(left) && mpfr_zero_p(right));
  if (is_invalid_product) {
    const Rounded expected{nan_result(format, {&z, 1}).word, Flags::invalid};
    REQUIRE(scalar::fused_multiply_add(format, x, y, z, nearest) == expected);
    return;
  }
  require_correct(
      "fused_multiply_add", format, {x, y, z},
      [](mpfr_ptr result, std::span<const Real> operands, mpfr_rnd_t mode) {
        return mpfr_fma(result, operands[0], operands[1], operands[2], mode);
      },
      [&](Rounding rounding) { return scalar::fused_multiply_add(format, x, y, z, rounding); });
}

/// The word nearest to x × y, or any word if that is a NaN.
Word near_product(const Format& format, const Word& x, const Word& y) {
  Real product{2 * format.precision()};
  mpfr_mul(product, value_of(format, x), value_of(format, y), MPFR_RNDN);
  return mpfr_nan_p(product) ? x : rounded(format, product, nearest).word;
}

TEST_CASE("arithmetic agrees with MPFR on every pair of words of the small formats") {
  for (const Format& format : small_formats()) {
    const std::vector<Word> words = all_words(format);
    for (const Word& x : words) {
      for (const Word& y : words) {
        check_arithmetic(format, x, y);
        check_unrounded(format, x, y);
      }
    }
  }
}

TEST_CASE("unary operations agree with MPFR on every word of every format of up to 8 bits") {
  for (const Format& format : formats_up_to(8)) {
    for (const Word& x : all_words(format)) {
      check_unary(format, x);
    }
  }
}

TEST_CASE("fused multiply-add agrees with MPFR on every triple of words of the least formats") {
  std::vector<Format> formats = formats_up_to(is_thorough() ? 6 : 4);
  formats.push_back(Format::standard(2, 2));  // The least with a signalling NaN.
  for (const Format& format : formats) {
    const std::vector<Word> words = all_words(format);
    for (const Word& x : words) {
      for (const Word& y : words) {
        for (const Word& z : words) {
          check_fused(format, x, y, z);
        }
      }
    }
  }
}

TEST_CASE("arithmetic agrees with MPFR on samples of formats of up to 512 bits") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(70))) {
    for (int i = 0; i < 400; ++i) {
      const Word x = sampler.word(format);
      const Word y = sampler.partner(format, x);
      const Word product = near_product(format, x, y);
      check_arithmetic(format, x, y);
      check_arithmetic(format, product, y);
      check_unrounded(format, x, y);
      check_unary(format, x);
      check_unary(format, near_product(format, x, x));
      check_fused(format, x, y, sampler.partner(format, product));
    }
  }
}

TEST_CASE("the first signalling NaN wins over an earlier quiet one, and keeps its payload") {
  const Rounded sum = scalar::add(formats::float32, Word{0x7fc00001}, Word{0xff800002}, nearest);
  CHECK(sum == Rounded{Word{0xffc00002}, Flags::invalid});
}

TEST_CASE("a subtracted NaN comes back with its sign flipped") {
  CHECK(scalar::subtract(formats::float32, Word{0x3f800000}, Word{0x7fc00001}, nearest) ==
        Rounded{Word{0xffc00001}});
}

TEST_CASE("a tf32 product is rounded once, where binary32 would round it twice") {
  CHECK(scalar::multiply(named("tf32"), Word{0x0a9da}, Word{0x132d6}, nearest).word == Word{3});
}

}  // namespace
}  // namespace ulpscope::testing
