#include "tasks/prepare.hpp"

#include <algorithm>

#include "analysis/verdict/yardstick.hpp"
#include "engine/interpreter.hpp"
#include "engine/obstacles.hpp"
#include "support/lists.hpp"
#include "tasks/binding.hpp"
#include "tasks/generated_inputs.hpp"
#include "tasks/input_roles.hpp"
#include "tasks/open_sizes.hpp"
#include "tasks/padding.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

std::vector<std::string> made_up_names(const InputReport& report) {
  std::vector<std::string> names;
  for (const InputUse& input : report.inputs) {
    if (input.source == InputSource::random) {
      names.push_back(name_text(input.name));
    }
  }
  return names;
}

/// Ones stand in for an input that has no value yet.
std::vector<Tensor> arguments_of(const Binding& binding, std::size_t sample) {
  std::vector<Tensor> arguments;
  for (std::size_t input = 0; input < binding.values.size(); ++input) {
    const std::vector<Tensor>& values = binding.values[input];
    const auto& [element, shape] = binding.report.inputs[input].type;
    arguments.push_back(values.empty() ? Tensor::splat(element, shape, constant_word(element, 1))
                                       : values[std::min(sample, values.size() - 1)]);
  }
  return arguments;
}

/// A fault may come of an assumed extent or a made-up value, so the notes go with it.
std::unexpected<Diagnostics> refusal_with_notes(Diagnostics errors, const InputReport& report) {
  errors.append_range(report.notes);
  return std::unexpected{std::move(errors)};
}

Outcome<CheckedProgram> program_for(const Source& source, const Binding& binding) {
  const auto is_described = [](const InputUse& input) { return input.type.element.is_described(); };
  if (std::ranges::any_of(binding.report.inputs, is_described)) {
    return *source.model().program;
  }
  return source.specialise(arguments_of(binding, 0));
}

void sum_up_sources(InputReport& report, std::uint64_t seed) {
  constexpr std::size_t names_shown = 4;
  const std::vector<std::string> names = made_up_names(report);
  if (names.empty()) {
    report.source = report.inputs.empty() ? InputSource::given : report.inputs[0].source;
    return;
  }
  const bool is_all = names.size() == report.inputs.size();
  report.source = is_all ? InputSource::random : InputSource::mixed;
  const std::string subject =
      is_all ? "the inputs are"
             : text(names.size() == 1 ? "input " : "inputs ", listed(names, "and", names_shown),
                    names.size() == 1 ? " is" : " are");
  report.notes.push_back(note(codes::made_up_inputs, subject, " random, from seed ", seed,
                              ". Random values can hide an overflow that real ones would cause")
                             .with_fix("give inputs that the model really sees"));
}

/// A saved program would be right only for the ones that stood in for such an input.
std::optional<Diagnostic> find_new_assumption(const Model& model, const Program& program,
                                              const Binding& binding) {
  const auto assumes = [](const Program& any, std::size_t input) {
    return any.nodes[any.inputs[input]].attributes.has("assumed");
  };
  for (std::size_t input = 0; input < program.inputs.size(); ++input) {
    const bool is_old = model.program && assumes(**model.program, input);
    if (binding.values[input].empty() && assumes(program, input) && !is_old) {
      return error(codes::awaits_inputs, "the graph depends on the values of this input")
          .with_fix("give a tensor for it")
          .at(program.origin_of(program.inputs[input]));
    }
  }
  return std::nullopt;
}

bool has_index_outside(const Tensor& indices, Index extent) {
  Arithmetic arithmetic;
  const Tensor wide = arithmetic.cast(indices, IntegerFormat{true, 64});
  const Tensor end = constant(wide, extent);
  return contains(arithmetic.compare(wide, Comparison::greater_equal, end), true) ||
         contains(arithmetic.compare(wide, Comparison::less, arithmetic.negate(end)), true);
}

/// A run clamps such an index, as XLA does, so token ids of the wrong vocabulary would go unseen.
void warn_of_stray_indices(const Program& program, Binding& binding) {
  const std::vector<InputRole> roles = find_input_roles(program);
  for (std::size_t input = 0; input < roles.size(); ++input) {
    const Index extent = roles[input].index_limit.value_or(0);
    const auto strays = [&](const Tensor& value) { return has_index_outside(value, extent); };
    if (roles[input].picks_rows && std::ranges::any_of(binding.values[input], strays)) {
      binding.report.notes.push_back(warning(codes::input_reading, "this input indexes a table of ",
                                             counted(extent, "row"),
                                             ", but has values beyond it, which are clamped")
                                         .at(program.origin_of(program.inputs[input])));
    }
  }
}

/// Weights may be missing only because the reader stopped at a limit, so that is told first.
Diagnostics after_limits_met(const Model& model, const Diagnostics& obstacles) {
  Diagnostics errors;
  if (std::ranges::contains(obstacles, codes::missing_weight, &Diagnostic::code)) {
    for (Diagnostic said : model.diagnostics) {
      if (said.code == codes::limit_exceeded && !said.node) {
        errors.push_back(std::move(said).with_severity(Severity::error));
      }
    }
  }
  errors.append_range(obstacles);
  return errors;
}

/// The program is for ones in place of the inputs that have no value yet.
struct Bound {
  Binding binding;
  Outcome<CheckedProgram> program;
};

/// At the first proposed sizes at which the model runs, or else at the very first.
Outcome<Bound> bind_valid(const Source& source, const InputRequest& request, LabelUse labels) {
  if (!source.model().is_valid()) {
    return std::unexpected{source.model().diagnostics};
  }
  const auto bind = [&](std::size_t proposal) {
    return bind_inputs(source, request, labels, proposal).transform([&](Binding binding) {
      Outcome<CheckedProgram> program = program_for(source, binding);
      return Bound{std::move(binding), std::move(program)};
    });
  };
  const auto runs = [](const Outcome<Bound>& bound) {
    return bound && bound->program && runs_at_its_sizes(*bound->program);
  };
  Outcome<Bound> first = bind(0);
  if (!first || first->binding.proposal_count == 1 || runs(first)) {
    return first;
  }
  for (std::size_t proposal = 1; proposal < first->binding.proposal_count; ++proposal) {
    if (Outcome<Bound> other = bind(proposal); runs(other)) {
      return other;
    }
  }
  return first;
}

Outcome<Prepared> assemble(const CheckedProgram& program, Binding binding) {
  Prepared prepared{.program = program, .labels = binding.labels};
  for (Index sample = 0; sample < binding.report.sample_count; ++sample) {
    prepared.samples.push_back(arguments_of(binding, static_cast<std::size_t>(sample)));
  }
  if (Diagnostics errors = check_arguments(program, prepared.samples[0]); !errors.empty()) {
    return refusal_with_notes(std::move(errors), binding.report);
  }
  prepared.report = std::move(binding.report);
  sort_by_severity(prepared.report.notes);
  return prepared;
}

/// So far the program has been specialised to the first sample alone.
Outcome<Prepared> extend_to_all_samples(const Source& source, Prepared prepared) {
  const auto suits = [&](const std::vector<Tensor>& sample) {
    return check_arguments(prepared.program, sample).empty();
  };
  if (std::ranges::all_of(prepared.samples, suits)) {
    return prepared;
  }
  const Outcome<CheckedProgram> program = source.specialise_to_batch(prepared.samples);
  if (Diagnostics errors = program ? find_obstacles(*program) : program.error(); !errors.empty()) {
    return refusal_with_notes(std::move(errors), prepared.report);
  }
  prepared.program = *program;
  const auto odd = std::ranges::find_if_not(prepared.samples, suits);
  if (odd == prepared.samples.end()) {
    return prepared;
  }
  Diagnostic fault = check_arguments(prepared.program, *odd)[0];
  fault.message = text("this input decides a shape or the length of a loop, and sample ",
                       odd - prepared.samples.begin(), " gives it other values than sample 0");
  fault.fix = "give such samples one at a time";
  return refusal_with_notes({std::move(fault)}, prepared.report);
}

}  // namespace

Outcome<Prepared> prepare(const Source& source, const InputRequest& request, LabelUse labels) {
  Outcome<Bound> bound = bind_valid(source, request, labels);
  if (!bound) {
    return std::unexpected{bound.error()};
  }
  Binding& binding = bound->binding;
  const std::optional<Tensor> padding = binding.padding;
  const Recipes recipes = parse_recipes(source.model(), request.recipes);
  sum_up_sources(binding.report, request.seed);
  Outcome<CheckedProgram>& program = bound->program;
  if (!program) {
    return refusal_with_notes(program.error(), binding.report);
  }
  if (Diagnostics obstacles = find_obstacles(*program); !obstacles.empty()) {
    return std::unexpected{after_limits_met(source.model(), obstacles)};
  }
  warn_of_stray_indices(**program, binding);
  if (!made_up_names(binding.report).empty()) {
    // How an input is used decides its values, and its values may decide the program.
    if (auto fault = fault_of([&] { generate_inputs(*program, recipes, request.seed, binding); })) {
      return refusal(std::move(*fault));
    }
    program = program_for(source, binding);
    if (Diagnostics obstacles = program ? find_obstacles(*program) : program.error();
        !obstacles.empty()) {
      return refusal_with_notes(std::move(obstacles), binding.report);
    }
  }
  return program
      .and_then(
          [&](const CheckedProgram& settled) { return assemble(settled, std::move(binding)); })
      .and_then([&](Prepared first) { return extend_to_all_samples(source, std::move(first)); })
      .and_then([&](Prepared all) -> Outcome<Prepared> {
        const auto locate = [&] { all.padding = locate_padding(source, all, *padding); };
        if (auto fault = padding ? fault_of(locate) : std::nullopt) {
          return refusal(std::move(*fault));
        }
        return all;
      });
}

Outcome<Prepared> prepare_to_save(const Source& source, const InputRequest& request) {
  Outcome<Bound> bound = bind_valid(source, request, LabelUse::ignored);
  if (!bound) {
    return std::unexpected{bound.error()};
  }
  Binding& binding = bound->binding;
  if (!bound->program) {
    return refusal_with_notes(bound->program.error(), binding.report);
  }
  return bound->program.and_then([&](const auto& program) -> Outcome<Prepared> {
    if (auto fault = find_new_assumption(source.model(), *program, binding)) {
      return refusal(std::move(*fault));
    }
    if (!made_up_names(binding.report).empty()) {
      return Prepared{.program = program, .report = binding.report};
    }
    sum_up_sources(binding.report, request.seed);
    return assemble(program, std::move(binding));
  });
}

Tensor join_samples(std::span<const Tensor> outputs, Batching batching) {
  if (batching == Batching::none) {
    return outputs[0];
  }
  const Shape& shape = outputs[0].shape();
  const bool has_axis = batching == Batching::leading_extent && shape.rank() > 0 && shape[0] == 1;
  const std::vector<Tensor> pieces = mapped(outputs, [&](const Tensor& output) {
    return has_axis ? output : reshape(output, Shape{1} + shape);
  });
  return concatenate(pieces, 0);
}

std::vector<Tensor> join_outputs(const SampleOutputs& samples, Batching batching) {
  std::vector<Tensor> outputs;
  for (std::size_t output = 0; output < samples[0].size(); ++output) {
    outputs.push_back(join_samples(runs_of(samples, output), batching));
  }
  return outputs;
}

}  // namespace ulpscope
