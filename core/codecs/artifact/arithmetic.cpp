#include "codecs/artifact/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "codecs/artifact/dtype.hpp"
#include "codecs/json/writer.hpp"
#include "support/lists.hpp"
#include "tensor/devices/table.hpp"

namespace ulpscope::artifact {
namespace {

/// Indexed by `Order`.
constexpr std::array<std::string_view, 4> order_names{"forward", "reverse", "pairwise", "blocks"};

void read_rounding(const Record& record, ArithmeticSettings& settings) {
  const Field field = record["rounding"];
  if (const auto direction = find_rounding(field.string())) {
    settings.rounding.direction = *direction;
  } else if (field.string() == "odd") {
    settings.rounding.choice = RoundingRule::Choice::odd;
  } else if (field.string() == "stochastic") {
    settings.rounding.choice = RoundingRule::Choice::stochastic;
    settings.key = record["key"].word(64).low();
  } else {
    field.refuse(R"(a direction, "odd" or "stochastic")");
  }
}

void read_order(const Record& record, SumRule& sums) {
  const auto name = std::ranges::find(order_names, record["order"].string());
  if (name == order_names.end()) {
    record["order"].refuse(listed({order_names.begin(), order_names.end()}, "or"));
  }
  sums.order = static_cast<Order>(name - order_names.begin());
  if (sums.order == Order::blocks) {
    sums.block_size = record["block_size"].natural();
    if (sums.block_size < 1) {
      record["block_size"].refuse("at least 1");
    }
  }
}

DeviceRule read_device(const Record& record, const Format& accumulator) {
  const Field field = record["device"];
  const Device* const device = find_device(field.string());
  if (device == nullptr) {
    field.refuse(listed(mapped(devices(), [](auto& each) { return text(each.name); }), "or"));
  }
  const auto rule = device_rule(device->name, read_dtype(record["operands"]), accumulator,
                                record.has("promote") ? record["promote"].natural() : 0);
  if (!rule) {
    field.refuse(error(codes::invalid_field, rule.error()));
  }
  return *rule;
}

void write_device(ObjectWriter& writer, const DeviceRule& rule) {
  writer.add_string("device", rule.unit.device)
      .add("operands", write_dtype(rule.unit.operands))
      .add("accumulator", write_dtype(rule.unit.accumulator));
  if (rule.promotion > 0) {
    writer.add("promote", text(rule.promotion));
  }
}

}  // namespace

ArithmeticSettings read_arithmetic(const Record& record) {
  ArithmeticSettings settings;
  if (record.has("rounding")) {
    read_rounding(record, settings);
  }
  settings.rounding.saturates = record.has("saturate") && record["saturate"].boolean();
  settings.rounding.flushes = record.has("flush") && record["flush"].boolean();
  if (record.has("order")) {
    read_order(record, settings.sums);
  }
  if (const auto field = record.find("accumulator")) {
    const ElementType accumulator = read_dtype(*field);
    if (!accumulator.is_float()) {
      field->refuse("a binary format", codes::invalid_type);
    }
    settings.sums.accumulator = accumulator.format();
  }
  if (record.has("device")) {
    settings.device = read_device(
        record, std::exchange(settings.sums, {}).accumulator.value_or(formats::float32));
  }
  return settings;
}

std::string write_arithmetic(const ArithmeticSettings& settings) {
  const auto& [rounding, sums, key, device] = settings;
  ObjectWriter writer;
  if (rounding.choice == RoundingRule::Choice::stochastic) {
    writer.add_string("rounding", "stochastic").add_string("key", Word{key}.hexadecimal(64));
  } else if (rounding.choice == RoundingRule::Choice::odd) {
    writer.add_string("rounding", "odd");
  } else if (!rounding.is_nearest()) {
    writer.add_string("rounding", rounding_names[std::to_underlying(rounding.direction)]);
  }
  if (rounding.saturates) {
    writer.add("saturate", "true");
  }
  if (rounding.flushes) {
    writer.add("flush", "true");
  }
  if (sums.order != Order::forward) {
    writer.add_string("order", order_names[std::to_underlying(sums.order)]);
  }
  if (sums.order == Order::blocks) {
    writer.add("block_size", text(sums.block_size));
  }
  if (sums.accumulator) {
    writer.add("accumulator", write_dtype(*sums.accumulator));
  }
  if (device) {
    write_device(writer, *device);
  }
  return writer.finish();
}

}  // namespace ulpscope::artifact
