#include "codecs/tensors/cells.hpp"

#include <algorithm>
#include <boost/tokenizer.hpp>

#include "support/text.hpp"

namespace ulpscope {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Takes the leading run of these characters off the text.
std::string_view take(std::string_view& text, std::string_view characters,
                      std::size_t most = SIZE_MAX) {
  const auto run = text.substr(0, std::min(text.find_first_not_of(characters), most));
  text.remove_prefix(run.size());
  return run;
}

bool has_outside_quotes(std::string_view line, char wanted) {
  bool is_quoted = false;
  return std::ranges::any_of(line, [&](char character) {
    is_quoted ^= character == '"';
    return character == wanted && !is_quoted;
  });
}

/// Takes digits off the text, with `separator` before each further group of three.
std::optional<std::string> take_whole_part(std::string_view& text, std::string_view separator) {
  std::string whole{take(text, decimal_digits)};
  const bool may_be_grouped = !whole.empty() && whole.size() <= 3 && whole[0] != '0';
  while (may_be_grouped && !take(text, separator, 1).empty()) {
    const std::string_view group = take(text, decimal_digits);
    if (group.size() != 3) {
      return std::nullopt;
    }
    whole += group;
  }
  return whole;
}

}  // namespace

std::vector<std::string_view> filled_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (take(text, "\r\n"); !text.empty(); take(text, "\r\n")) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    // A spreadsheet saves an empty row as its delimiters, and an error as "#N/A".
    const bool is_comment = trimmed(line).starts_with("# ") || trimmed(line) == "#";
    // In a table of one column, pandas saves a NaN as two quotes.
    const bool is_blank = line.find_first_not_of(" \t,;\"\x1a") == line.npos && line != R"("")";
    if (!is_blank && !is_comment) {
      lines.push_back(line);
    }
  }
  return lines;
}

char find_delimiter(const std::vector<std::string_view>& lines) {
  const auto numeric = std::ranges::find_last_if(
      lines, [](std::string_view line) { return line.find_first_of(decimal_digits) != line.npos; });
  const std::string_view line = numeric.empty() ? lines.back() : numeric.front();
  for (const char delimiter : {';', '\t', ','}) {
    if (has_outside_quotes(delimiter == '\t' ? trimmed(line) : line, delimiter)) {
      return delimiter;
    }
  }
  // A last row that was cut short must not turn the commas above it into decimal commas.
  const auto has_comma = [](std::string_view any) { return has_outside_quotes(any, ','); };
  if (lines.size() > 2 && has_comma(lines[0]) && has_comma(lines[1]) &&
      std::ranges::none_of(split_cells(lines[0], ','), is_number)) {
    return ',';
  }
  // Rows of one cell have no delimiter, and their headings may have spaces.
  return has_outside_quotes(trimmed(line), ' ') ? ' ' : ';';
}

Cells split_cells(std::string_view line, char delimiter) {
  using Separator = boost::escaped_list_separator<char>;
  const boost::tokenizer<Separator, std::string_view::const_iterator> tokens{
      line, Separator{"", {delimiter}, "\""}};
  Cells cells;
  for (const std::string& token : tokens) {
    if (delimiter != ' ' || !token.empty()) {
      cells.emplace_back(trimmed(token));
    }
  }
  return cells;
}

Cells without_empty_end(Cells cells) {
  while (!cells.empty() && cells.back().empty()) {
    cells.pop_back();
  }
  return cells;
}

std::ptrdiff_t first_filled(const Cells& cells) {
  return std::ranges::find_if(cells, is_filled) - cells.begin();
}

bool is_number(const std::string& cell) {
  return plain_number(cell, DecimalMark::point) || plain_number(cell, DecimalMark::comma);
}

std::optional<std::string> plain_number(std::string_view cell, DecimalMark mark) {
  std::string lower = lower_case(cell);
  if (lower == "true" || lower == "false") {
    return lower == "true" ? "1" : "0";
  }
  std::string_view rest = lower;
  std::string number{take(rest, "+-", 1)};
  if (rest == "nan" || rest == "inf" || rest == "infinity") {
    return lower;
  }
  const bool has_point = mark == DecimalMark::point;
  const auto whole = take_whole_part(rest, has_point ? "," : ".");
  const bool has_mark = !take(rest, has_point ? "." : ",", 1).empty();
  const std::string_view fraction = has_mark ? take(rest, decimal_digits) : "";
  if (!whole || (whole->empty() && fraction.empty())) {
    return std::nullopt;
  }
  number += *whole + (fraction.empty() ? "" : text('.', fraction));
  if (!take(rest, "e", 1).empty()) {
    const std::string_view sign = take(rest, "+-", 1);
    const std::string_view exponent = take(rest, decimal_digits);
    if (exponent.empty()) {
      return std::nullopt;
    }
    number += text('e', sign, exponent);
  }
  return rest.empty() ? std::optional{number} : std::nullopt;
}

}  // namespace ulpscope
