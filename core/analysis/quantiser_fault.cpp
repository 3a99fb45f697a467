#include "analysis/quantiser_fault.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/doubles.hpp"
#include "analysis/shadowed_run.hpp"
#include "analysis/stops.hpp"
#include "precision/integer_quantisers.hpp"
#include "tensor/movement.hpp"

namespace ulpscope {
namespace {

std::optional<IntegerQuantiser> quantiser_of(const Program& program, OriginId origin) {
  const std::vector<IntegerQuantiser> all = find_integer_quantisers(program);
  const auto found = std::ranges::find(all, origin, [&](const IntegerQuantiser& quantiser) {
    return program.nodes[quantiser.clamp].origin;
  });
  return found != all.end() ? std::optional{*found} : std::nullopt;
}

/// In steps, as the plan's run made them.
Tensor errors_at(const Inquiry& inquiry, NodeId result) {
  ShadowedRun run{*inquiry.column.planned, inquiry.reference.planned, inquiry.arguments};
  for (NodeId id = 0; id < result; ++id) {
    if (inquiry.reference.planned.stored[id]) {
      run.advance_to(id);
    }
  }
  const auto [stored, exact] = run.advance_to(result);
  return as_doubles(difference(stored, exact));
}

/// The reference run, with these errors added to one node.
double effect_of(const Inquiry& inquiry, NodeId result, const Tensor& errors) {
  const Planned& reference = inquiry.reference.planned;
  double effect = std::numeric_limits<double>::infinity();
  stop_of([&] {
    Execution run{reference.program, inquiry.arguments};
    run.ignore_flags();
    const Tensor& value = run.advance_to(*reference.stored[result]);
    Arithmetic arithmetic;
    run.replace(arithmetic.add(value, arithmetic.cast(errors, value.element_type())));
    effect = inquiry.error_of(std::move(run).finish().outputs);
  });
  return effect;
}

}  // namespace

std::optional<QuantiserFault> examine_quantiser(Inquiry& inquiry, OriginId origin) {
  const RunnableProgram& planned = inquiry.column.planned->program;
  const auto declared = quantiser_of(*inquiry.program, origin);
  const auto quantiser = quantiser_of(*planned, origin);
  if (!declared || !quantiser) {
    return std::nullopt;
  }
  NodeId result = declared->clamp;
  while (!inquiry.reference.planned.stored[result]) {
    ++result;
  }
  // Inside a fused product, the integers are no result, and the reference keeps none to compare.
  if (!inquiry.program->nodes[result].type.element.is_integer()) {
    return std::nullopt;
  }
  Execution run{planned, inquiry.arguments};
  const NodeId divisor = planned->nodes[quantiser->division].parents[1];
  Tensor steps = run.advance_to(quantiser->division);
  const Tensor scales = as_doubles(run.value(divisor));
  steps = as_doubles(quantiser->steps == quantiser->division ? steps
                                                             : run.advance_to(quantiser->steps));
  const Tensor values = Arithmetic{}.multiply(steps, scales);
  QuantiserFault fault{.type = quantised_type(*inquiry.program, *declared),
                       .count = steps.element_count()};
  for_each_double([&](double step) { fault.step = std::max(fault.step, step); }, scales);

  const Tensor errors = errors_at(inquiry, result);
  const auto measure = [&](const Tensor& is_lost) {
    const Tensor lost = select(is_lost, errors, constant(errors, 0));
    QuantiserFault::Loss loss{.effect = effect_of(inquiry, result, lost)};
    const auto add = [&](double error, double value) {
      loss.count += static_cast<Index>(error != 0);
      loss.largest = std::max(loss.largest, error != 0 ? std::abs(value) : 0);
    };
    for_each_double(add, lost, values);
    return loss;
  };
  Arithmetic arithmetic;
  const auto is = [&](const Tensor& x, Comparison comparison, const Tensor& bound) {
    return arithmetic.compare(arithmetic.apply(Operation::absolute, {x}), comparison, bound);
  };
  fault.zeroed = measure(is(steps, Comparison::less_equal, constant(steps, 1, 2)));
  fault.clipped = measure(is(errors, Comparison::greater, constant(errors, 1)));
  inquiry.count_runs(5);
  return fault;
}

}  // namespace ulpscope
