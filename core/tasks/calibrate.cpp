#include "tasks/calibrate.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <map>
#include <ranges>

#include "analysis/doubles.hpp"
#include "analysis/stops.hpp"
#include "engine/execution.hpp"
#include "number/decimal.hpp"
#include "ops/quantising/levels.hpp"
#include "ops/table.hpp"
#include "precision/apply.hpp"
#include "precision/weight_roles.hpp"
#include "support/argument_error.hpp"
#include "tasks/measure.hpp"

namespace ulpscope {
namespace {

/// An operand of a product that is no weight.
struct Activation {
  /// In the planned program.
  NodeId product;
  std::size_t operand;
  /// Its origin, and how many activations of that come before it in one call or iteration.
  std::pair<OriginId, std::size_t> slot;
};

bool is_float_product(const Node& node) { return is_product(node) && node.type.element.is_float(); }

/// Those of the nodes with a scale to fix. A plan keeps the products, and their order.
std::vector<Activation> find_activations(const Program& declared, const Program& planned,
                                         const Treatments& treatments) {
  const WeightRoles roles{declared};
  std::vector<Activation> found;
  std::map<std::pair<OriginId, const Frame*>, std::size_t> counts;
  std::vector<bool> is_wanted(treatments.size());
  auto twin = planned.nodes.begin();
  for (const Node& node : declared.nodes | std::views::filter(is_float_product)) {
    twin = std::find_if(twin, planned.nodes.end(), is_float_product);
    const auto product = static_cast<NodeId>(twin++ - planned.nodes.begin());
    const Precision& precision = treatments[node.origin].precision;
    if (precision.operands && precision.operands->can_be_calibrated() &&
        (!precision.needs_weights || roles.has_weight(node))) {
      is_wanted[node.origin] = true;
    }
    for (std::size_t operand = 0; operand < node.parents.size(); ++operand) {
      if (!roles.is_weight(node, operand)) {
        found.push_back(
            {product, operand, {node.origin, counts[{node.origin, node.frame.get()}]++}});
      }
    }
  }
  std::erase_if(found, [&](const Activation& seen) { return !is_wanted[seen.slot.first]; });
  return found;
}

void widen(ValueRange& range, const ValueRange& other) {
  range = {std::min(range.least, other.least), std::max(range.greatest, other.greatest)};
}

/// What float32 cannot hold has no scale, and is left out.
ValueRange range_in(const Tensor& values) {
  ValueRange range;
  const auto visit = [&](double value) {
    if (std::abs(value) <= std::numeric_limits<float>::max()) {
      widen(range, {value, value});
    }
  };
  for_each_double(visit, as_doubles(values));
  return range;
}

/// The short decimal of its float32, which is what a plan's text holds.
double as_written(double value) {
  const Word word = ops::float32_scalar(static_cast<float>(value)).at(0);
  return std::strtod(shortest_decimal(formats::float32, word).c_str(), nullptr);
}

std::vector<NamedRange> measure_activations(const RunnableProgram& program,
                                            std::span<const Activation> activations,
                                            const SampleOutputs& samples) {
  std::map<std::pair<OriginId, std::size_t>, ValueRange> ranges;
  for (const std::vector<Tensor>& arguments : samples) {
    Execution run{program, arguments};
    run.ignore_flags();
    std::vector<ValueRange> seen;
    std::optional<NodeId> reached;
    for (const Activation& activation : activations) {
      if (std::exchange(reached, activation.product) != activation.product) {
        run.advance_to(activation.product);
      }
      const NodeIds& operands = program->nodes[activation.product].parents;
      seen.push_back(range_in(run.value(operands[activation.operand])));
    }
    const std::vector<bool> is_untaken = std::move(run).finish().is_untaken;
    for (std::size_t i = 0; i < activations.size(); ++i) {
      if (!is_untaken[activations[i].product]) {
        widen(ranges[activations[i].slot], seen[i]);
      }
    }
  }
  std::vector<NamedRange> named;
  for (const auto& [slot, range] : ranges) {
    named.push_back({{as_written(range.least), as_written(range.greatest)},
                     name_text((*program->origins)[slot.first].name)});
  }
  return named;
}

/// Scales from values that the model never sees would clip those that it does.
std::optional<Diagnostic> find_missing_samples(const InputReport& inputs) {
  if (inputs.source == InputSource::random) {
    return error(codes::input_reading, "calibration needs real samples, and these are random")
        .with_fix("give inputs like those that the model will see");
  }
  return find_unused_data(inputs);
}

}  // namespace

Outcome<Calibration> calibrate(const Source& source, const InputRequest& inputs, const Plan& plan) {
  return prepare(source, inputs, LabelUse::ignored)
      .and_then([&](const Prepared& prepared) -> Outcome<Calibration> {
        const Treatments treatments = treatments_of(*prepared.program, plan);
        const auto plain = plan_to_run(prepared.program, {{.compute = formats::float32}});
        if (!plain) {
          return std::unexpected{plain.error()};
        }
        const auto activations = find_activations(*prepared.program, *plain->program, treatments);
        if (activations.empty()) {
          throw ArgumentError{
              "the plan has no scale to fix in this model: calibration is for activations that "
              "operands= scales by tensor, channel or group, as in w8a8 or fp8"};
        }
        if (auto missing = find_missing_samples(prepared.report);
            missing && !prepared.report.inputs.empty()) {
          return refusal(std::move(*missing));
        }
        Calibration calibration{plan, prepared.report};
        return outcome_of([&]() -> Outcome<Calibration> {
          calibration.plan.ranges =
              measure_activations(plain->program, activations, prepared.samples);
          return calibration;
        });
      });
}

}  // namespace ulpscope
