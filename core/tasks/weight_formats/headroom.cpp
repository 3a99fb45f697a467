#include "tasks/weight_formats/headroom.hpp"

#include <algorithm>

#include "analysis/range.hpp"
#include "engine/execution.hpp"
#include "engine/stacks.hpp"
#include "ops/quantise.hpp"

namespace ulpscope::weight_formats {
namespace {

/// The format that bounds the node's values, if that has less range than float32.
std::optional<Format> narrow_range_of(const Node& node) {
  ElementType element = node.type.element;
  if (node.kind == ops::quantise_kind) {
    const Quantisation quantisation = ops::quantisation_of(node);
    element = quantisation.scaling == Scaling::none ? quantisation.element : element;
  }
  const bool is_narrow =
      element.is_float() && element.format().max_exponent() < formats::float32.max_exponent();
  return is_narrow ? std::optional{element.format()} : std::nullopt;
}

void watch_run(const RunnableProgram& program, std::span<const Tensor> arguments,
               std::optional<Headroom>& tightest) {
  Execution run{program, arguments};
  run.ignore_flags();
  // A mask is put at the very end of the range on purpose, and stays there when scores are added.
  constexpr double most_bits_of_mask = 0.01;
  std::vector<bool> has_mask;
  for (NodeId id = 0; id < program->nodes.size(); ++id) {
    const Node& node = program->nodes[id];
    has_mask.push_back(
        std::ranges::any_of(node.parents, [&](NodeId parent) -> bool { return has_mask[parent]; }));
    const std::optional<Format> format = narrow_range_of(node);
    if (!format) {
      continue;
    }
    const Tensor& value = run.advance_to(id);
    const RangeUse use{.format = format, .largest = measure_range(value, value).largest};
    const std::optional<double> bits = use.headroom();
    has_mask[id] = (has_mask[id] || node.kind == "const") && bits < most_bits_of_mask;
    if (bits && !has_mask[id] && (!tightest || *bits < tightest->bits)) {
      tightest = {node.origin, *format, use.largest, *bits};
    }
  }
}

}  // namespace

std::optional<Headroom> tightest_headroom(const Prepared& prepared, const Plan& plan,
                                          std::optional<Headroom> known) {
  for (std::size_t sample = 0; sample < prepared.variants.size(); ++sample) {
    watch_run(planned_by({plan}, prepared.variants[sample]).program, prepared.samples[sample],
              known);
  }
  if (prepared.variants.empty()) {
    const Planned planned = planned_by({plan}, prepared.program);
    for_each_stack(*prepared.program, prepared.samples,
                   [&](const Stack& stack) { watch_run(planned.program, stack.arguments, known); });
  }
  return known;
}

}  // namespace ulpscope::weight_formats
