#include "number/references.hpp"

#include <array>

namespace ulpscope::testing {
namespace {

/// IEEE 754 keeps the sign of a zero here, and MPFR does not.
int reciprocal_square_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, mode) : mpfr_rec_sqrt(result, x, mode);
}

/// A bound on 1 / (1 + e^-x), from below or above.
Real bound_logistic(mpfr_srcptr x, int precision, bool upper) {
  const mpfr_rnd_t inner = upper ? MPFR_RNDD : MPFR_RNDU;
  Real bound{precision};
  mpfr_neg(bound, x, inner);
  mpfr_exp(bound, bound, inner);
  mpfr_add_ui(bound, bound, 1, inner);
  mpfr_ui_div(bound, 1, bound, upper ? MPFR_RNDU : MPFR_RNDD);
  return bound;
}

/// MPFR has no such function, so this narrows two bounds until they agree. It always rounds down.
int logistic(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  const auto precision = static_cast<int>(mpfr_get_prec(result));
  if (!mpfr_regular_p(x)) {
    return mpfr_set(result, bound_logistic(x, precision, false), mode);
  }
  // From here on the result vanishes in every format. Far enough out it would in MPFR too.
  constexpr long vanishing = -(1L << 20);
  if (mpfr_cmp_si(x, vanishing) < 0) {
    mpfr_set_ui_2exp(result, 1, vanishing, mode);
    return -1;
  }
  for (int working = precision + 64;; working *= 2) {
    // The true value is irrational, and so strictly below the upper bound.
    Real upper = bound_logistic(x, working, true);
    mpfr_nextbelow(upper);
    mpfr_prec_round(upper, precision, MPFR_RNDD);
    mpfr_set(result, bound_logistic(x, working, false), MPFR_RNDD);
    if (mpfr_equal_p(result, upper) != 0) {
      return -1;
    }
  }
}

}  // namespace

std::span<const ReferenceFunction> reference_functions() {
  using scalar::Function;
  static constexpr auto table = std::to_array<ReferenceFunction>({
      {"exp", Function::exp, mpfr_exp},
      {"log", Function::log, mpfr_log},
      {"sin", Function::sin, mpfr_sin},
      {"cos", Function::cos, mpfr_cos},
      {"tanh", Function::tanh, mpfr_tanh},
      {"erf", Function::erf, mpfr_erf},
      {"expm1", Function::expm1, mpfr_expm1},
      {"log1p", Function::log1p, mpfr_log1p},
      {"tan", Function::tan, mpfr_tan},
      {"erfc", Function::erfc, mpfr_erfc},
      {"cbrt", Function::cbrt, mpfr_cbrt},
      {"rsqrt", Function::rsqrt, reciprocal_square_root},
      {"logistic", Function::logistic, logistic},
      {"asin", Function::asin, mpfr_asin},
      {"acos", Function::acos, mpfr_acos},
      {"sinh", Function::sinh, mpfr_sinh},
      {"cosh", Function::cosh, mpfr_cosh},
      {"asinh", Function::asinh, mpfr_asinh},
      {"acosh", Function::acosh, mpfr_acosh},
      {"atanh", Function::atanh, mpfr_atanh},
  });
  return table;
}

}  // namespace ulpscope::testing
