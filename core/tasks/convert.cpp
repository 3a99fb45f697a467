#include "tasks/convert.hpp"

#include <algorithm>

#include "codecs/artifact/writer.hpp"
#include "codecs/stablehlo/writer.hpp"
#include "codecs/tokens/writer.hpp"
#include "precision/apply.hpp"
#include "support/argument_error.hpp"
#include "tasks/block_list.hpp"
#include "tasks/chosen_outputs.hpp"

namespace ulpscope {
namespace {

Outcome<std::string> write(const CheckedProgram& program, const Prepared& prepared,
                           const Plan& plan, std::string_view target) {
  if (target == "stablehlo") {
    using enum stablehlo::Products;
    return stablehlo::write(program, to_text(plan) == "declared" ? as_declared : unrounded);
  }
  if (target == "tokens") {
    return tokens::write(*program);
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
  return prepare_to_save(source, inputs, Leader{plan}).and_then([&](const Prepared& whole) {
    const Prepared prepared = with_chosen_outputs(whole, source.model(), outputs);
    if (target == "block-list") {
      return write_block_list(source, *prepared.program, plan);
    }
    return apply_plan(prepared.program, plan)
        .and_then(
            [&](const CheckedProgram& planned) { return write(planned, prepared, plan, target); })
        .transform([](std::string written) { return Converted{std::move(written)}; });
  });
}

}  // namespace ulpscope
