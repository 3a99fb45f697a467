#include "analysis/accumulator_fault.hpp"

#include <algorithm>
#include <set>

#include "analysis/wording.hpp"
#include "engine/costs.hpp"
#include "precision/device_plan.hpp"
#include "tensor/devices/block_sum.hpp"
#include "tensor/devices/table.hpp"

namespace ulpscope {
namespace {

struct DeviceSum {
  OriginId origin;
  DeviceRule rule;
  Index terms;

  /// How many terms the unit sums without a break.
  [[nodiscard]] Index run() const {
    return rule.promotion > 0 ? std::min(rule.promotion, terms) : terms;
  }
};

std::vector<DeviceSum> device_sums(const Program& planned) {
  std::vector<DeviceSum> sums;
  for (const Node& node : planned.nodes) {
    if (const auto& rule = node.arithmetic.device) {
      sums.push_back({node.origin, *rule, *product_terms(planned, node)});
    }
  }
  return sums;
}

void promote(Precision& precision, Index interval) {
  if (!precision.device.empty() && (precision.promotion == 0 || precision.promotion > interval)) {
    precision.promotion = interval;
  }
}

Plan promoted(Plan plan, Index interval) {
  promote(plan.precision, interval);
  for (NodeRule& rule : plan.rules) {
    promote(rule.precision, interval);
  }
  return plan;
}

std::string describe_loss(const MatrixUnit& unit) {
  const std::string subject = text("The ", find_device(unit.device)->title, "'s accumulator ");
  if (unit.truncated_bits) {
    return text(subject, "keeps ", *unit.truncated_bits, " fraction bits of a sum of ",
                unit.operands, " products, and cuts off the rest");
  }
  return text(subject, "rounds a sum to ", unit.accumulator, " after each ", unit.block_length,
              " products");
}

std::string accumulator_message(const Inquiry& inquiry, std::span<const DeviceSum> sums,
                                const DeviceSum& longest, Index interval, double left) {
  std::set<OriginId> origins;
  for (const DeviceSum& sum : sums) {
    origins.insert(sum.run() > interval ? sum.origin : longest.origin);
  }
  Damage eased = inquiry.damage();
  eased.error = left;
  return text(
      describe_loss(longest.rule.unit), ". That adds up over the ", counted(longest.terms, "term"),
      " of ", wording::mention((*inquiry.program->origins)[longest.origin]),
      origins.size() > 1 ? text(" and in ", counted(std::ssize(origins) - 1, "other product")) : "",
      ", and ", describe(inquiry.damage()), ". With sums promoted to float32 every ", interval,
      " terms, ", describe(eased), ".");
}

}  // namespace

std::optional<Cause> blame_accumulator(Inquiry& inquiry) {
  const std::vector<DeviceSum> sums = device_sums(*inquiry.column.planned->program);
  if (sums.empty()) {
    return std::nullopt;
  }
  // Of the units that keep fewest bits, that with the longest sum.
  const DeviceSum longest = std::ranges::max(sums, {}, [](const DeviceSum& sum) {
    return std::pair{-rounded_format(sum.rule.unit).fraction_bits, sum.run()};
  });
  // The second is the longest block, and so a multiple of every unit's.
  for (const Index interval : {usual_promotion, Index{32}}) {
    if (longest.run() <= interval) {
      continue;
    }
    Treatments treatments = inquiry.column.treatments;
    for (Treatment& treatment : treatments) {
      promote(treatment.precision, interval);
    }
    if (const double left = inquiry.error_under(treatments); inquiry.is_relief(left)) {
      return Cause{.kind = Cause::Kind::accumulator,
                   .origin = longest.origin,
                   .message = accumulator_message(inquiry, sums, longest, interval, left),
                   .error_if_spared = left,
                   .promoted = promoted(inquiry.column.plan, interval),
                   .runs = inquiry.runs()};
    }
  }
  return std::nullopt;
}

}  // namespace ulpscope
