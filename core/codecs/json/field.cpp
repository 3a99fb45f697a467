#include "codecs/json/field.hpp"

#include <algorithm>
#include <cstdlib>

#include "engine/node_rules.hpp"
#include "number/decimal.hpp"
#include "support/lists.hpp"
#include "support/whole_number.hpp"

namespace ulpscope {
namespace {

using enum Json::Kind;

/// A value as a message shows it.
std::string describe(Json json) {
  constexpr std::size_t most = 40;
  if (json.kind() == string) {
    return in_quotes(json.string());
  }
  if (json.kind() == array || json.kind() == object) {
    return json.kind() == array ? "an array" : "an object";
  }
  return text(json.text().substr(0, most), json.text().size() > most ? "..." : "");
}

/// The plain digits of a number with no sign, if it is whole. The syntax check has bounded its
/// value, and so their count.
std::optional<std::string> whole_digits(std::string_view number) {
  // Nearly every word of a weight is written so.
  if (std::ranges::all_of(number, [](char digit) { return digit >= '0' && digit <= '9'; })) {
    return std::string{number};
  }
  const std::size_t exponent_at = number.find_first_of("eE");
  std::string digits{number.substr(0, exponent_at)};
  Index zeros = 0;
  if (exponent_at != number.npos) {
    const std::string exponent{number.substr(exponent_at + 1)};
    zeros = std::clamp<Index>(std::strtoll(exponent.c_str(), nullptr, 10), -saturated_index,
                              saturated_index);
  }
  if (const std::size_t point = digits.find('.'); point != digits.npos) {
    digits.erase(point, 1);
    zeros -= static_cast<Index>(digits.size() - point);
  }
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) {
    return "0";
  }
  for (; zeros < 0 && digits.back() == '0'; ++zeros) {
    digits.pop_back();
  }
  if (zeros < 0) {
    return std::nullopt;
  }
  return digits.append(static_cast<std::size_t>(zeros), '0');
}

Index saturating_value(std::string_view digits) {
  return std::min(whole_number<Index>(digits).value_or(saturated_index), saturated_index);
}

}  // namespace

bool Field::boolean() const {
  if (!is(Json::Kind::boolean)) {
    refuse("true or false");
  }
  return json_.text() == "true";
}

std::string Field::string() const {
  if (!is(Json::Kind::string)) {
    refuse("a string");
  }
  return json_.string();
}

Record Field::record() const {
  if (!is(object)) {
    refuse("an object");
  }
  return {json_, *index_};
}

Json Field::array() const {
  if (!is(Json::Kind::array)) {
    refuse("an array");
  }
  return json_;
}

std::vector<Field> Field::items() const {
  return mapped(array(), [&](Json item) { return part(item); });
}

std::string Field::natural_digits() const {
  if (is(number)) {
    const bool is_negative = json_.text().starts_with('-');
    auto digits = whole_digits(json_.text().substr(is_negative ? 1 : 0));
    if (digits && (!is_negative || digits == "0")) {
      return std::move(*digits);
    }
  }
  refuse("a whole number that is not negative");
}

Index Field::saturating_natural() const { return saturating_value(natural_digits()); }

Index Field::natural() const {
  const Index value = saturating_natural();
  if (value > Shape::max_volume) {
    refuse("at most 2^53", codes::limit_exceeded);
  }
  return value;
}

std::uint64_t Field::wrapping_natural() const {
  std::uint64_t value = 0;
  for (const char digit : natural_digits()) {
    value = (value * 10) + static_cast<std::uint64_t>(digit - '0');
  }
  return value;
}

Index Field::integer() const {
  const bool is_negative = json_.text().starts_with('-');
  const auto digits =
      is(number) ? whole_digits(json_.text().substr(is_negative ? 1 : 0)) : std::nullopt;
  if (!digits || saturating_value(*digits) > Shape::max_volume) {
    refuse("a whole number from -2^53 to 2^53");
  }
  return saturating_value(*digits) * (is_negative ? -1 : 1);
}

Indices Field::list(Index (Field::*read)() const) const {
  return mapped(array(), [&](Json item) { return (part(item).*read)(); });
}

Shape Field::shape() const {
  Shape extents{list()};
  if (auto fault = fault_of([&] { check_shape_limits(extents); })) {
    refuse(std::move(*fault));
  }
  return extents;
}

Word Field::word(int width) const {
  const bool is_text = is(Json::Kind::string);
  const auto value = Word::parse(is_text ? json_.string() : natural_digits());
  if (!value || value->bit_width() > width) {
    refuse(text("a value of ", counted(width, "bit")), codes::invalid_weight);
  }
  return *value;
}

Word Field::float64() const {
  if (!is(number)) {
    refuse("a number");
  }
  return parse_decimal(formats::float64, json_.text(), Rounding::nearest_even)->word;
}

void Field::refuse(std::string_view wanted, Code code) const {
  const std::string found = describe(json_);
  const std::string place = key_.empty() ? "the file" : in_quotes(key_);
  refuse(error(code, place, " has ", found, " where it needs ", wanted).expecting(wanted, found));
}

void Field::refuse(Diagnostic diagnostic) const {
  diagnostic.field.clear();
  fail(std::move(diagnostic).at(location()));
}

std::optional<Field> Record::find(std::string_view key) const {
  return object_.find(key).transform([&](Json value) { return Field{value, key, *index_}; });
}

std::optional<Field> Record::find_set(std::string_view key) const {
  auto field = find(key);
  return field && field->is(null) ? std::nullopt : field;
}

Field Record::operator[](std::string_view key) const {
  if (auto field = find(key)) {
    return std::move(*field);
  }
  Diagnostic fault = error(codes::missing_field, "the key ", in_quotes(key), " is missing");
  for (const auto& [name, value] : object_.members()) {
    if (lower_case(name) == lower_case(key)) {
      fault.fix = text("write ", in_quotes(key), " for ", in_quotes(name), ": letter case counts");
    }
  }
  fail(std::move(fault).at(location()));
}

std::vector<std::string> Record::keys() const {
  return mapped(object_.members(), [](const auto& member) { return std::string{member.first}; });
}

}  // namespace ulpscope
