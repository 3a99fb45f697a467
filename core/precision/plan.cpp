#include "precision/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "codecs/json/field.hpp"
#include "codecs/json/writer.hpp"
#include "number/decimal.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"

namespace ulpscope {
namespace {

constexpr std::string_view plan_format = "ulpscope.plan.v1";

/// Indexed by `NodeRule::Selector`.
constexpr std::array<std::string_view, 3> selector_keys{"name", "scope", "operator"};

/// A mistyped key would otherwise be ignored, and the plan would silently be another.
void require_known_keys(const Record& record, const std::vector<std::string>& known) {
  for (const std::string& key : record.keys()) {
    if (!std::ranges::contains(known, key)) {
      record[key].refuse(error(codes::invalid_field, "a plan has no key ", in_quotes(key), " here")
                             .with_fix(spelling_fix(key, known)));
    }
  }
}

Precision read_precision(const Field& field) {
  try {
    return parse_precision(field.string(), stored_presets());
  } catch (const ArgumentError& fault) {
    field.refuse(error(codes::invalid_field, fault.what()));
  }
}

/// The nodes of an artifact are named by numbers.
std::string read_name(const Field& field) {
  return field.is(Json::Kind::number) ? text(field.natural()) : field.string();
}

NodeRule read_rule(const Field& field) {
  const Record record = field.record();
  require_known_keys(record, {"name", "scope", "operator", "plan"});
  const auto is_given = [&](std::string_view key) { return record.has(key); };
  if (std::ranges::count_if(selector_keys, is_given) != 1) {
    field.refuse(
        error(codes::invalid_field, R"(a rule has one of "name", "scope" and "operator")"));
  }
  const auto key = std::ranges::find_if(selector_keys, is_given);
  return {static_cast<NodeRule::Selector>(key - selector_keys.begin()), read_name(record[*key]),
          read_precision(record["plan"])};
}

NamedRange read_range(const Field& field) {
  const Record record = field.record();
  require_known_keys(record, {"name", "least", "greatest"});
  const auto end = [&](std::string_view key) {
    const auto value = std::bit_cast<double>(record[key].float64().low());
    if (std::isinf(static_cast<float>(value))) {
      record[key].refuse("a number that float32 holds");
    }
    return value;
  };
  if (end("least") > end("greatest")) {
    record["greatest"].refuse(R"(a number that is not below "least")");
  }
  return {{std::min(end("least"), 0.0), std::max(end("greatest"), 0.0)}, read_name(record["name"])};
}

Plan read_plan(const Record& root) {
  if (root["format"].string() != plan_format) {
    root["format"].refuse(in_quotes(plan_format));
  }
  require_known_keys(root, {"format", "plan", "nodes", "keep", "ranges"});
  Plan plan{read_precision(root["plan"])};
  if (const auto rules = root.find_set("nodes")) {
    plan.rules = mapped(rules->items(), read_rule);
  }
  if (const auto names = root.find_set("keep")) {
    plan.keep = mapped(names->items(), read_name);
  }
  if (const auto ranges = root.find_set("ranges")) {
    plan.ranges = mapped(ranges->items(), read_range);
  }
  return plan;
}

std::string write_range(const NamedRange& range) {
  // Adding 0 drops the sign of a zero, as JavaScript's JSON would.
  const auto number = [](double value) {
    return shortest_decimal(formats::float64, Word{std::bit_cast<std::uint64_t>(value + 0)});
  };
  return ObjectWriter{}
      .add_string("name", range.node)
      .add("least", number(range.least))
      .add("greatest", number(range.greatest))
      .finish();
}

std::string write_rule(const NodeRule& rule) {
  return ObjectWriter{}
      .add_string(selector_keys[std::to_underlying(rule.selector)], rule.subject)
      .add_string("plan", to_text(rule.precision))
      .finish();
}

}  // namespace

Plan parse_plan(std::string_view text) {
  if (!text.contains('{')) {
    return {parse_precision(text)};
  }
  Plan plan;
  const TextIndex index{text};
  const auto fault =
      fault_of([&] { plan = read_plan(Field{Json::parse(text, index), "", index}.record()); });
  if (!fault) {
    return plan;
  }
  const Position place = fault->location.value_or(Location{}).begin;
  throw ArgumentError{ulpscope::text("in the plan, at line ", place.line, ", column ", place.column,
                                     ": ", fault->message, fault->fix.empty() ? "" : "; ",
                                     fault->fix)};
}

bool claims_to_be_plan(std::string_view text) {
  const std::size_t mark = text.find(R"("ulpscope.plan.)");
  const std::string_view before = text.substr(0, mark);
  return mark != text.npos &&
         before.substr(0, before.find_last_not_of(": \t\r\n") + 1).ends_with(R"("format")");
}

Plan keeping(Plan plan, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (!std::ranges::contains(plan.keep, name)) {
      plan.keep.push_back(name);
    }
  }
  return plan;
}

std::string to_text(const Plan& plan) {
  const bool is_plain = plan.rules.empty() && plan.keep.empty() && plan.ranges.empty();
  return is_plain ? to_text(plan.precision) : to_json(plan);
}

std::string to_json(const Plan& plan) {
  ObjectWriter writer;
  writer.add_string("format", plan_format).add_string("plan", to_text(plan.precision));
  if (!plan.rules.empty()) {
    writer.add("nodes", json_array(plan.rules, write_rule));
  }
  if (!plan.keep.empty()) {
    writer.add("keep", json_array(plan.keep, json_string));
  }
  if (!plan.ranges.empty()) {
    writer.add("ranges", json_array(plan.ranges, write_range));
  }
  return writer.finish();
}

std::vector<std::string> assumptions_of(const Plan& plan) {
  std::vector<std::string> phrases = assumptions_of(plan.precision);
  if (!plan.rules.empty()) {
    phrases.push_back(counted(std::ssize(plan.rules), "exception"));
  }
  const auto left_out = std::ranges::count_if(plan.keep, [](const std::string& name) {
    return name.ends_with(text(".", unquantised_part));
  });
  if (std::ssize(plan.keep) > left_out) {
    phrases.push_back(text(std::ssize(plan.keep) - left_out, " kept in float32"));
  }
  if (left_out > 0) {
    phrases.push_back(counted(left_out, "quantiser") + " left out");
  }
  if (!plan.ranges.empty()) {
    phrases.push_back(counted(std::ssize(plan.ranges), "calibrated scale"));
  }
  return phrases;
}

std::string describe(const Plan& plan) { return joined(assumptions_of(plan), "; "); }

}  // namespace ulpscope
