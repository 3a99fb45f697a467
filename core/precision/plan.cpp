#include "precision/plan.hpp"

#include <ranges>
#include <vector>

#include "precision/format_names.hpp"
#include "support/argument_error.hpp"
#include "support/text.hpp"

namespace ulpscope {

Plan parse_plan(std::string_view spelling) {
  std::string compact = lower_case(spelling);
  std::erase_if(compact, [](char character) { return character == ' ' || character == '\t'; });
  if (compact == "declared") {
    return {};
  }
  std::vector<std::string> parts;
  for (const auto part : std::views::split(compact, ',')) {
    parts.emplace_back(part.begin(), part.end());
  }
  const auto format = parts.empty() ? std::nullopt : find_format(parts[0]);
  if (!format) {
    std::vector<std::string> known = format_spellings();
    known.emplace_back("declared");
    const auto nearest = nearest_spelling(compact, known);
    throw ArgumentError{text("there is no plan called ", in_quotes(spelling),
                             nearest ? ". Did you mean " + in_quotes(*nearest) + "?" : "")};
  }
  std::optional<std::string> bias;
  std::optional<std::string> encoding;
  for (const std::string& setting : parts | std::views::drop(1)) {
    if (!setting.starts_with("bias=") && !setting.starts_with("encoding=")) {
      throw ArgumentError{text("a format takes bias= and encoding=, not ", in_quotes(setting))};
    }
    (setting.starts_with("bias=") ? bias : encoding) = setting.substr(setting.find('=') + 1);
  }
  return {adjust_format(*format, bias, encoding)};
}

std::string to_text(const Plan& plan) { return plan.base ? to_text(*plan.base) : "declared"; }

std::string describe(const Plan& plan) {
  return plan.base ? "every operation rounds, sums too" : "the file's own types";
}

}  // namespace ulpscope
