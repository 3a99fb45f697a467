#include "tasks/convert.hpp"

#include "codecs/artifact/writer.hpp"
#include "codecs/stablehlo/writer.hpp"
#include "codecs/tokens/writer.hpp"
#include "precision/apply.hpp"
#include "support/argument_error.hpp"

namespace ulpscope {
namespace {

const Tensor* assumed_value(const Program& program, std::size_t argument) {
  return std::get_if<Tensor>(program.nodes[program.inputs[argument]].attributes.find("assumed"));
}

/// A program that is right only for made-up arguments is of no use to anyone.
Diagnostics find_unfounded_assumptions(const Model& model, const Prepared& prepared) {
  const Program& program = *prepared.program;
  Diagnostics errors;
  for (std::size_t i = 0; i < program.inputs.size(); ++i) {
    const bool was_in_file = model.program && assumed_value(**model.program, i) != nullptr;
    if (assumed_value(program, i) != nullptr && !was_in_file &&
        prepared.report.inputs[i].source == InputSource::random) {
      errors.push_back(error(codes::argument_count, "the value of this input decides a shape or ",
                             "the length of a loop, so the model cannot be saved without one")
                           .with_fix("give the inputs that it is to be saved for")
                           .at(program.origin_of(program.inputs[i])));
    }
  }
  return errors;
}

Outcome<std::string> write(const CheckedProgram& program, const Prepared& prepared,
                           std::string_view target) {
  if (target == "stablehlo") {
    return stablehlo::write(program);
  }
  if (target == "tokens") {
    return tokens::write(*program);
  }
  return prepared.samples.empty() ? artifact::write(program)
                                  : artifact::write(program, prepared.samples[0]);
}

}  // namespace

Outcome<std::string> convert_model(const Source& source, const InputRequest& inputs,
                                   const Plan& plan, std::string_view target) {
  if (target != "artifact" && target != "stablehlo" && target != "tokens") {
    throw ArgumentError{text(R"(a model converts to "artifact", "stablehlo" or "tokens", not to )",
                             in_quotes(target))};
  }
  const Outcome<Prepared> prepared = prepare_to_save(source, inputs);
  if (!prepared) {
    return std::unexpected{prepared.error()};
  }
  if (Diagnostics errors = find_unfounded_assumptions(source.model(), *prepared); !errors.empty()) {
    return std::unexpected{std::move(errors)};
  }
  return apply_plan(prepared->program, plan).and_then([&](const CheckedProgram& planned) {
    return write(planned, *prepared, target);
  });
}

}  // namespace ulpscope
