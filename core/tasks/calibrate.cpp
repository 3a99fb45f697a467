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
      if (!roles.is_weight(node, operand, precision)) {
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

class Calibrator {
 public:
  Calibrator(const Prepared& prepared, const Plan& plan)
      : prepared_{prepared}, treatments_{treatments_of(*prepared.program, plan)} {
    take_program(prepared.program);
    if (activations_.empty() && prepared.variants.empty()) {
      throw ArgumentError{
          "the plan has no scale to fix in this model: calibration is for activations that "
          "operands= scales by tensor, channel or group, as in w8a8 or fp8"};
    }
  }

  std::vector<NamedRange> measure() && {
    for (std::size_t sample = 0; sample < prepared_.samples.size(); ++sample) {
      if (sample > 0 && !prepared_.variants.empty()) {
        take_program(program_of(prepared_, sample));
      }
      add_sample(prepared_.samples[sample]);
    }
    std::vector<NamedRange> named;
    for (const auto& [slot, range] : ranges_) {
      named.push_back({{as_written(range.least), as_written(range.greatest)},
                       name_text((*prepared_.program->origins)[slot.first].name)});
    }
    return named;
  }

 private:
  void take_program(const CheckedProgram& declared) {
    const auto plain = plan_to_run(declared, {{.compute = formats::float32}});
    if (!plain) {
      fail(plain.error()[0]);
    }
    program_ = plain->program;
    activations_ = find_activations(*declared, *plain->program, treatments_);
  }

  void add_sample(std::span<const Tensor> arguments) {
    Execution run{*program_, arguments};
    run.ignore_flags();
    std::vector<ValueRange> seen;
    std::optional<NodeId> reached;
    for (const Activation& activation : activations_) {
      if (std::exchange(reached, activation.product) != activation.product) {
        run.advance_to(activation.product);
      }
      const NodeIds& operands = (*program_)->nodes[activation.product].parents;
      seen.push_back(range_in(run.value(operands[activation.operand])));
    }
    const std::vector<bool> is_untaken = std::move(run).finish().is_untaken;
    for (std::size_t i = 0; i < activations_.size(); ++i) {
      if (!is_untaken[activations_[i].product]) {
        widen(ranges_[activations_[i].slot], seen[i]);
      }
    }
  }

  const Prepared& prepared_;
  Treatments treatments_;
  /// That of the sample in hand, with nothing quantised.
  std::optional<RunnableProgram> program_;
  std::vector<Activation> activations_;
  std::map<std::pair<OriginId, std::size_t>, ValueRange> ranges_;
};

/// Scales from values that the model never sees would clip those that it does.
std::optional<Diagnostic> find_missing_samples(const InputReport& inputs) {
  if (inputs.source == InputSource::random && !inputs.inputs.empty()) {
    return error(codes::input_reading, "calibration needs real samples, and these are random")
        .with_fix("give inputs like those that the model will see");
  }
  return find_unused_data(inputs);
}

}  // namespace

Outcome<Calibration> calibrate(const Source& source, const InputRequest& inputs, const Plan& plan) {
  const Leader plain{{{.compute = formats::float32}}};
  return prepare(source, inputs, LabelUse::ignored, plain).and_then([&](const Prepared& prepared) {
    return outcome_of([&]() -> Outcome<Calibration> {
      Calibrator calibrator{prepared, plan};
      if (auto missing = find_missing_samples(prepared.report)) {
        return refusal(std::move(*missing));
      }
      Calibration calibration{plan, prepared.report};
      calibration.plan.ranges = std::move(calibrator).measure();
      return calibration;
    });
  });
}

}  // namespace ulpscope
