#include "codecs/format_names.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "support/argument_error.hpp"
#include "support/text.hpp"
#include "support/whole_number.hpp"

namespace ulpscope {
namespace {

/// Each name, and its short forms.
std::vector<std::pair<std::string_view, std::vector<std::string_view>>> short_forms() {
  return {
      {"float256", {"fp256", "binary256"}},
      {"float128", {"fp128", "f128", "binary128", "quad"}},
      {"float64", {"fp64", "f64", "binary64", "double"}},
      {"float32", {"fp32", "f32", "binary32", "single"}},
      {"float16", {"fp16", "f16", "binary16", "half"}},
      {"bfloat16", {"bf16"}},
      {"float8_e4m3fn", {"e4m3", "e4m3fn"}},
      {"float6_e2m3fn", {"e2m3", "e2m3fn"}},
      {"float6_e3m2fn", {"e3m2", "e3m2fn"}},
      {"float4_e2m1fn", {"e2m1", "e2m1fn"}},
      {"float8_e4m3fnuz", {"e4m3fnuz"}},
      {"float8_e5m2fnuz", {"e5m2fnuz"}},
      {"float8_e4m3b11fnuz", {"e4m3b11fnuz"}},
  };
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
  if (const auto fault = format_fault(*exponent_bits, *fraction_bits, 1, Encoding::ieee)) {
    throw ArgumentError{*fault};
  }
  return Format::standard(static_cast<int>(*exponent_bits), static_cast<int>(*fraction_bits));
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
  for (const auto& [full, forms] : short_forms()) {
    name = std::ranges::contains(forms, name) ? full : name;
  }
  const auto named = std::ranges::find(named_formats(), name, &NamedFormat::name);
  return named != named_formats().end() ? named->format : format_of_widths(name);
}

std::vector<std::string> format_spellings() {
  std::vector<std::string> spellings{"e5m2", "e3m4"};
  for (const NamedFormat& named : named_formats()) {
    spellings.emplace_back(named.name);
  }
  for (const auto& [name, forms] : short_forms()) {
    spellings.insert(spellings.end(), forms.begin(), forms.end());
  }
  return spellings;
}

}  // namespace ulpscope
