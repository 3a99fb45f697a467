#pragma once

// MPFR's version of each elementary function.

#include <span>
#include <string_view>

#include "number/elementary.hpp"
#include "number/judge.hpp"

namespace ulpscope::testing {

struct ReferenceFunction {
  std::string_view name;
  scalar::Function function;
  int (*compute)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
};

std::span<const ReferenceFunction> reference_functions();

}  // namespace ulpscope::testing
