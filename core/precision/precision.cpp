#include "precision/precision.hpp"

#include <algorithm>
#include <utility>

#include "precision/device_plan.hpp"
#include "precision/quantisation_spelling.hpp"
#include "precision/spellings.hpp"
#include "tensor/devices/table.hpp"

namespace ulpscope {
namespace {

std::string_view direction_name(const RoundingRule& rule) {
  return std::ranges::find_if(spellings::directions,
                              [&](const auto& entry) {
                                return entry.direction == rule.direction &&
                                       entry.choice == rule.choice;
                              })
      ->name;
}

std::string order_name(const SumRule& sums) {
  return sums.order == Order::blocks ? text("blocks:", sums.block_size)
                                     : text(spellings::orders[std::to_underlying(sums.order)]);
}

std::string describe_types(const Precision& precision) {
  if (precision.autocast) {
    return text("products in ", *precision.autocast,
                ", other nodes as PyTorch's autocast has them");
  }
  if (precision.compute) {
    return precision.base
               ? text("the graph converted, with ", *precision.compute, " inside each node")
               : text("the file's types, with at least ", *precision.compute, " inside each node");
  }
  if (!precision.base) {
    return "the file's own types";
  }
  return precision.sums.accumulator || !precision.device.empty()
             ? "every operation rounds"
             : "every operation rounds, sums too";
}

std::string title_on_device(Precision precision) {
  const std::string_view device = find_device(std::exchange(precision.device, {}))->title;
  const bool is_promoted = std::exchange(precision.promotion, 0) > 0;
  std::string title = title_of(precision);
  // The base says little beside the format that the unit multiplies.
  if (precision.operands && to_text(precision).starts_with(title + ",")) {
    title = text(precision.operands->element);
  }
  return text(title, " on ", device, is_promoted ? ", promoted" : "");
}

}  // namespace

std::vector<Format> formats_in(const Precision& precision) {
  std::vector<Format> all;
  for (const auto& format :
       {precision.base, precision.compute, precision.autocast, precision.sums.accumulator}) {
    if (format) {
      all.push_back(*format);
    }
  }
  for (const auto& quantisation : {precision.operands, precision.weights}) {
    if (quantisation && quantisation->element.is_float()) {
      all.push_back(quantisation->element.format());
    }
  }
  return all;
}

std::string to_text(const Precision& precision) {
  const RoundingRule& rounding = precision.rounding;
  std::string spelling = precision.base ? text(*precision.base) : "declared";
  const auto add = [&](bool is_set, std::string_view key, const auto& value) {
    spelling += is_set ? text(",", key, value) : "";
  };
  const auto add_format = [&](std::string_view key, const std::optional<Format>& format) {
    add(format.has_value(), key, format ? text(*format) : "");
  };
  add_format("compute=", precision.compute);
  add_format("autocast=", precision.autocast);
  add_format("accumulate=", precision.sums.accumulator);
  add(precision.sums.order != Order::forward, "order=", order_name(precision.sums));
  add(precision.operands.has_value(),
      "operands=", precision.operands.transform(spellings::spell).value_or(""));
  add(precision.weights.has_value(),
      "weights=", precision.weights.transform(spellings::spell).value_or(""));
  add(precision.reaches_tables, "tables", "");
  add(precision.needs_weights, "products=", "weighted");
  add(!rounding.is_nearest(), "round=", direction_name(rounding));
  add(rounding.choice == RoundingRule::Choice::stochastic, "seed=", precision.seed);
  add(rounding.saturates, "saturate", "");
  add(rounding.flushes, "flush", "");
  add(!precision.device.empty(), "device=", precision.device);
  add(precision.promotion > 0, "promote=", precision.promotion);
  return spelling;
}

std::vector<std::string> assumptions_of(const Precision& precision) {
  const auto& [accumulator, order, block_size] = precision.sums;
  std::vector phrases{describe_types(precision)};
  const auto add = [&](const auto&... parts) { phrases.push_back(text(parts...)); };
  if (precision.operands) {
    add(precision.needs_weights ? "products with a weight read " : "products read ",
        spellings::in_words(*precision.operands));
  }
  if (precision.weights) {
    add(precision.reaches_tables ? "weights and tables in " : "weights in ",
        spellings::in_words(*precision.weights));
  }
  if (!precision.device.empty()) {
    add(device_in_words(precision));
  }
  if (accumulator) {
    add("sums in ", *accumulator);
  }
  if (order != Order::forward) {
    add(order == Order::blocks ? text("sums in blocks of ", block_size)
                               : order_name(precision.sums) + " sums",
        precision.device.empty() ? "" : " outside products");
  }
  if (!precision.rounding.is_nearest()) {
    add("rounding: ", direction_name(precision.rounding));
  }
  if (precision.rounding.saturates) {
    add("overflows saturate");
  }
  if (precision.rounding.flushes) {
    add("no subnormals");
  }
  return phrases;
}

std::string title_of(const Precision& precision) {
  if (!precision.device.empty()) {
    return title_on_device(precision);
  }
  const std::string spelling = to_text(precision);
  // A column from an old link keeps its name, which a lesson may quote.
  for (const std::span<const Preset> table : {presets(), stored_presets()}) {
    if (const auto preset = std::ranges::find(table, spelling, &Preset::spelling);
        preset != table.end()) {
      return std::string{preset->name};
    }
  }
  // Under the file's own types, what tells columns apart is what they quantise to.
  if (const auto& quantisation = precision.weights ? precision.weights : precision.operands;
      quantisation && !precision.base && !quantisation->element.is_float()) {
    const std::string whole = spellings::spell(*quantisation);
    return whole.substr(0, whole.find(',')) + (precision.operands ? "" : " weights");
  }
  return spelling.substr(0, spelling.find(','));
}

std::optional<Format> telling_format(const Precision& precision) {
  if (precision.autocast) {
    return precision.autocast;
  }
  if (const auto& operands = precision.operands;
      operands && operands->element.is_float() && !spellings::is_block_format(*operands)) {
    return operands->element.format();
  }
  const std::optional<Format>& base = precision.base;
  const std::optional<Format>& accumulator = precision.sums.accumulator;
  return base && accumulator && accumulator->precision() < base->precision() ? accumulator : base;
}

}  // namespace ulpscope
