#include "number/format.hpp"

#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

Category expected_category(const Format& format, const Word& word) {
  const Real value = value_of(format, word);
  if (mpfr_nan_p(value)) {
    const bool is_quiet = nan_result(format, {&word, 1}).flags == Flags::none;
    return is_quiet ? Category::quiet_nan : Category::signalling_nan;
  }
  if (!mpfr_regular_p(value)) {
    return mpfr_zero_p(value) ? Category::zero : Category::infinity;
  }
  return mpfr_get_exp(value) - 1 < 1 - format.bias ? Category::subnormal : Category::normal;
}

TEST_CASE("a word's category and leading exponent are those of its value") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(100))) {
    for (int i = 0; i < 200; ++i) {
      const Word word = sampler.word(format);
      const Real value = value_of(format, word);
      REQUIRE(format.category(word) == expected_category(format, word));
      if (mpfr_regular_p(value)) {
        REQUIRE(format.leading_exponent(word) == mpfr_get_exp(value) - 1);
      }
    }
  }
}

TEST_CASE("the narrow named formats have their published ranges") {
  struct Range {
    std::string_view name;
    double largest;
    double least;
  };
  for (const auto& [name, largest, least] : {
           Range{"float16", 65504, 0x1p-24},
           Range{"bfloat16", 0x1.fep127, 0x1p-133},
           Range{"tf32", 0x1.ffcp127, 0x1p-136},
           Range{"float8_e5m2", 57344, 0x1p-16},
           Range{"float8_e4m3", 240, 0x1p-9},
           Range{"float8_e3m4", 15.5, 0x1p-6},
           Range{"float8_e4m3fn", 448, 0x1p-9},
           Range{"float8_e4m3fnuz", 240, 0x1p-10},
           Range{"float8_e4m3b11fnuz", 30, 0x1p-13},
           Range{"float8_e5m2fnuz", 57344, 0x1p-17},
           Range{"float6_e2m3fn", 7.5, 0x1p-3},
           Range{"float6_e3m2fn", 28, 0x1p-4},
           Range{"float4_e2m1fn", 6, 0x1p-1},
       }) {
    const Format format = named(name);
    CHECK(to_text(format) == std::string{name});
    CHECK(mpfr_get_d(value_of(format, format.largest()), MPFR_RNDN) == largest);
    CHECK(mpfr_get_d(value_of(format, Word{1}), MPFR_RNDN) == least);
  }
}

TEST_CASE("a format with no name is spelled by its fields") {
  CHECK(to_text(Format::standard(6, 12)) == "e6m12");
  CHECK(to_text(Format{6, 12, 25, Encoding::finite}) == "e6m12,bias=25,encoding=finite");
  CHECK(to_text(Format::standard(2, 1)) == "e2m1,encoding=ieee");
}

TEST_CASE("the formats at the limits are valid, and those one step past them are refused") {
  CHECK_FALSE(format_fault(2, 1, 1, Encoding::ieee));
  CHECK_FALSE(format_fault(19, 492, 524286, Encoding::ieee));
  CHECK_FALSE(format_fault(4, 3, 15, Encoding::finite));
  CHECK(format_fault(1, 1, 1, Encoding::ieee) == "a format has from 2 to 19 exponent bits, not 1");
  CHECK(format_fault(20, 1, 1, Encoding::ieee));
  CHECK(format_fault(4, 0, 7, Encoding::ieee) == "a format has at least 1 fraction bit");
  CHECK(format_fault(19, 493, 1, Encoding::ieee) ==
        "a format has at most 512 bits in all, not 513");
  CHECK(format_fault(4, INT64_MAX, 7, Encoding::ieee));
  CHECK(format_fault(4, 3, 0, Encoding::ieee));
  CHECK(format_fault(4, 3, 15, Encoding::ieee) ==
        "the bias of this format lies from 1 to 14, not at 15");
}

TEST_CASE("directions and flags have the names that files use") {
  CHECK(find_rounding("towardNegativeInfinity") == Rounding::toward_negative);
  CHECK_FALSE(find_rounding("nearest"));
  CHECK(flag_names(Flags::inexact | Flags::divide_by_zero) ==
        std::vector<std::string_view>{"divideByZero", "inexact"});
}

}  // namespace
}  // namespace ulpscope::testing
