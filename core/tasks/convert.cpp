#include "tasks/convert.hpp"

#include <algorithm>

#include "codecs/artifact/writer.hpp"
#include "codecs/stablehlo/writer.hpp"
#include "codecs/tokens/writer.hpp"
#include "engine/costs.hpp"
#include "precision/apply.hpp"
#include "support/argument_error.hpp"
#include "support/figures.hpp"
#include "tasks/block_list.hpp"
#include "tasks/chosen_outputs.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// Text takes two characters for a byte at least, and JavaScript has no string of 2^29.
std::optional<Diagnostic> find_excess_weights(const Program& program) {
  constexpr Index most_bytes = Index{1} << 28;
  Index total = 0;
  std::pair<Index, NodeId> largest{0, 0};
  for (const auto& [id, weights] : program.payload) {
    for (const auto& [name, weight] : weights) {
      const Index bytes = byte_count(without_repeats(weight.value).type());
      total += bytes;
      largest = std::max(largest, {bytes, id});
    }
  }
  if (total <= most_bytes) {
    return std::nullopt;
  }
  return error(codes::limit_exceeded, "the weights take ", grouped(total >> 20),
               " MiB, this one the most, and a model in text holds at most 256 MiB")
      .with_fix("write the plan, the structure without weights, or an extract of a few nodes")
      .at(program.origin_of(largest.second));
}

Outcome<std::string> write(const CheckedProgram& program, const Prepared& prepared,
                           const Plan& plan, std::string_view target) {
  if (target == "tokens") {
    return tokens::write(*program);
  }
  if (auto excess = find_excess_weights(*program)) {
    return refusal(std::move(*excess));
  }
  if (target == "stablehlo") {
    using enum stablehlo::Products;
    return stablehlo::write(program, to_text(plan) == "declared" ? as_declared : unrounded);
  }
  return prepared.samples.empty() ? artifact::write(program)
                                  : artifact::write(program, prepared.samples[0]);
}

}  // namespace

Outcome<Converted> convert_model(const Source& source, const InputRequest& inputs, const Plan& plan,
                                 std::string_view target, const std::vector<std::string>& outputs) {
  const std::vector<std::string> targets{"artifact", "stablehlo", "tokens", "block-list"};
  if (!std::ranges::contains(targets, target)) {
    throw ArgumentError{
        text("a model converts to ", listed(targets, "or"), ", not to ", in_quotes(target))};
  }
  const Outcome<Prepared> saved = prepare_to_save(source, inputs, Leader{plan});
  if (target == "block-list") {
    // Names do not depend on values, so random inputs serve where the graph awaits some.
    return (saved ? saved : prepare(source, inputs, LabelUse::ignored))
        .and_then([&](const Prepared& whole) {
          const Prepared prepared = with_chosen_outputs(whole, source.model(), outputs);
          return write_block_list(source, *prepared.program, plan);
        });
  }
  return saved.and_then([&](const Prepared& whole) {
    const Prepared prepared = with_chosen_outputs(whole, source.model(), outputs);
    return apply_plan(prepared.program, plan)
        .and_then(
            [&](const CheckedProgram& planned) { return write(planned, prepared, plan, target); })
        .transform([](std::string written) { return Converted{std::move(written)}; });
  });
}

}  // namespace ulpscope
