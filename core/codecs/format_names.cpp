#include "codecs/format_names.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "support/argument_error.hpp"
#include "support/text.hpp"
#include "support/whole_number.hpp"

namespace ulpscope {
namespace {

struct ShortForm {
  std::string_view spelling;
  std::string_view name;
};

constexpr auto short_forms = std::to_array<ShortForm>({
    {"fp256", "float256"},
    {"binary256", "float256"},
    {"fp128", "float128"},
    {"f128", "float128"},
    {"binary128", "float128"},
    {"quad", "float128"},
    {"fp64", "float64"},
    {"f64", "float64"},
    {"binary64", "float64"},
    {"double", "float64"},
    {"fp32", "float32"},
    {"f32", "float32"},
    {"binary32", "float32"},
    {"single", "float32"},
    {"fp16", "float16"},
    {"f16", "float16"},
    {"binary16", "float16"},
    {"half", "float16"},
    {"bf16", "bfloat16"},
    {"e4m3", "float8_e4m3fn"},
    {"e4m3fn", "float8_e4m3fn"},
    {"e2m3", "float6_e2m3fn"},
    {"e2m3fn", "float6_e2m3fn"},
    {"e3m2", "float6_e3m2fn"},
    {"e3m2fn", "float6_e3m2fn"},
    {"e2m1", "float4_e2m1fn"},
    {"e2m1fn", "float4_e2m1fn"},
    {"e4m3fnuz", "float8_e4m3fnuz"},
    {"e5m2fnuz", "float8_e5m2fnuz"},
    {"e4m3b11fnuz", "float8_e4m3b11fnuz"},
});

Format checked_format(std::int64_t exponent_bits, std::int64_t fraction_bits, std::int64_t bias,
                      Encoding encoding) {
  if (const auto fault = format_fault(exponent_bits, fraction_bits, bias, encoding)) {
    throw ArgumentError{*fault};
  }
  return {static_cast<int>(exponent_bits), static_cast<int>(fraction_bits), static_cast<int>(bias),
          encoding};
}

std::optional<Format> format_of_widths(std::string_view name) {
  const std::size_t middle = name.find('m');
  if (!name.starts_with('e') || middle == name.npos) {
    return std::nullopt;
  }
  const auto exponent_bits = whole_number<std::int64_t>(name.substr(1, middle - 1));
  const auto fraction_bits = whole_number<std::int64_t>(name.substr(middle + 1));
  if (!exponent_bits || !fraction_bits) {
    return std::nullopt;
  }
  const Format widths = checked_format(*exponent_bits, *fraction_bits, 1, Encoding::ieee);
  return Format::standard(widths.exponent_bits, widths.fraction_bits);
}

}  // namespace

Encoding parse_encoding(const std::string& typed) {
  for (std::size_t i = 0; i < encoding_names.size(); ++i) {
    if (lower_case(encoding_names[i]) == typed) {
      return static_cast<Encoding>(i);
    }
  }
  throw ArgumentError{text("the encoding is ",
                           listed({encoding_names.begin(), encoding_names.end()}, "or"), ", not ",
                           in_quotes(typed))};
}

std::optional<Format> find_format(std::string_view name) {
  if (const auto form = std::ranges::find(short_forms, name, &ShortForm::spelling);
      form != short_forms.end()) {
    name = form->name;
  }
  const auto named = std::ranges::find(named_formats(), name, &NamedFormat::name);
  return named != named_formats().end() ? named->format : format_of_widths(name);
}

std::vector<std::string> format_spellings() {
  std::vector<std::string> spellings{"e5m2", "e3m4"};
  for (const NamedFormat& named : named_formats()) {
    spellings.emplace_back(named.name);
  }
  for (const ShortForm& form : short_forms) {
    spellings.emplace_back(form.spelling);
  }
  return spellings;
}

}  // namespace ulpscope
