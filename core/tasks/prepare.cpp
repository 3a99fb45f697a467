#include "tasks/prepare.hpp"

#include <algorithm>

#include "analysis/verdict/ragged.hpp"
#include "analysis/verdict/yardstick.hpp"
#include "engine/interpreter.hpp"
#include "engine/obstacles.hpp"
#include "precision/widening.hpp"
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

/// What a plan changes is its finding. The reference is what all are held to, so it has none.
Outcome<CheckedProgram> program_for(const Source& source, std::span<const Tensor> arguments,
                                    const std::optional<Leader>& leader, Diagnostics& notes) {
  return specialise_for(source, arguments, leader).transform([&](const Led& led) {
    if (led.change && !leader->is_reference) {
      notes.push_back(*led.change);
    }
    return led.program;
  });
}

Outcome<CheckedProgram> program_for(const Source& source, Binding& binding,
                                    const std::optional<Leader>& leader) {
  const auto is_described = [](const InputUse& input) { return input.type.element.is_described(); };
  if (std::ranges::any_of(binding.report.inputs, is_described)) {
    return *source.model().program;
  }
  const bool has_stand_ins = std::ranges::any_of(binding.values, &std::vector<Tensor>::empty);
  return program_for(source, arguments_of(binding, 0), has_stand_ins ? std::nullopt : leader,
                     binding.report.notes);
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
Outcome<Bound> bind_valid(const Source& source, const InputRequest& request, LabelUse labels,
                          const std::optional<Leader>& leader) {
  if (!source.model().is_valid()) {
    return std::unexpected{source.model().diagnostics};
  }
  const auto bind = [&](std::size_t proposal) {
    return bind_inputs(source, request, labels, proposal).transform([&](Binding binding) {
      Outcome<CheckedProgram> program = program_for(source, binding, leader);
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

void note_ragged_outputs(const Model& model, Prepared& prepared) {
  constexpr std::size_t most_listed = 100;
  const std::vector<std::string> names = output_names(model);
  for (std::size_t output = 0; output < names.size(); ++output) {
    const auto shapes = mapped(prepared.variants, [&](const CheckedProgram& program) {
      return to_text(program->nodes[program->outputs[output]].type.shape);
    });
    if (std::ranges::count(shapes, shapes[0]) < std::ssize(shapes)) {
      prepared.report.notes.push_back(
          note(codes::input_reading, "the samples give the output ", in_quotes(names[output]),
               " the shapes ", listed(shapes, "and", most_listed),
               ". Each is judged in its own, and ", "padded with zeros to join the others"));
    }
  }
}

/// The program of one more sample. It must be runnable, and take that sample.
Outcome<CheckedProgram> variant_for(const Source& source, Prepared& prepared,
                                    const std::optional<Leader>& leader) {
  const std::vector<Tensor>& arguments = prepared.samples[prepared.variants.size()];
  if (check_arguments(prepared.variants.back(), arguments).empty()) {
    return prepared.variants.back();
  }
  Diagnostics changes;
  const Outcome<CheckedProgram> program = program_for(source, arguments, leader, changes);
  Diagnostics errors = program ? check_arguments(*program, arguments) : program.error();
  errors = errors.empty() ? find_obstacles(*program) : errors;
  if (Diagnostics& said = errors.empty() ? changes : errors; !said.empty()) {
    said[0].message += text(" (in sample ", prepared.variants.size(), ")");
  }
  prepared.report.notes.append_range(changes);
  return errors.empty() ? program : std::unexpected{std::move(errors)};
}

/// So far the program has been specialised to the first sample alone.
Outcome<Prepared> extend_to_all_samples(const Source& source, Prepared prepared,
                                        const std::optional<Leader>& leader) {
  const auto suits_all = [&](const CheckedProgram& program) {
    return std::ranges::all_of(prepared.samples, [&](const std::vector<Tensor>& sample) {
      return check_arguments(program, sample).empty();
    });
  };
  if (suits_all(prepared.program)) {
    return prepared;
  }
  if (const auto one = source.specialise_to_batch(prepared.samples); one && suits_all(*one)) {
    if (Diagnostics obstacles = find_obstacles(*one); !obstacles.empty()) {
      return refusal_with_notes(std::move(obstacles), prepared.report);
    }
    prepared.program = *one;
    return prepared;
  }
  constexpr std::size_t most_nodes = 2'000'000;
  prepared.variants = {prepared.program};
  for (std::size_t nodes = 0; prepared.variants.size() < prepared.samples.size();) {
    const Outcome<CheckedProgram> program = variant_for(source, prepared, leader);
    if (!program) {
      return refusal_with_notes(program.error(), prepared.report);
    }
    nodes += (*program)->nodes.size();
    if (nodes > most_nodes) {
      return refusal(error(codes::limit_exceeded, "the model is written out for each sample, and ",
                           "that takes more than the limit of 2,000,000 nodes in all")
                         .with_fix(text("give at most ", prepared.variants.size(), " samples")));
    }
    prepared.variants.push_back(*program);
  }
  note_ragged_outputs(source.model(), prepared);
  sort_by_severity(prepared.report.notes);
  return prepared;
}

}  // namespace

Outcome<Prepared> prepare(const Source& source, const InputRequest& request, LabelUse labels,
                          const std::optional<Leader>& leader) {
  Outcome<Bound> bound = bind_valid(source, request, labels, leader);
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
    program = program_for(source, binding, leader);
    if (Diagnostics obstacles = program ? find_obstacles(*program) : program.error();
        !obstacles.empty()) {
      return refusal_with_notes(std::move(obstacles), binding.report);
    }
  }
  return program
      .and_then(
          [&](const CheckedProgram& settled) { return assemble(settled, std::move(binding)); })
      .and_then(
          [&](Prepared first) { return extend_to_all_samples(source, std::move(first), leader); })
      .and_then([&](Prepared all) -> Outcome<Prepared> {
        all.output_names = output_names(source.model());
        const auto locate = [&] {
          all.padding =
              padding ? locate_padding(source, all, *padding) : infer_padding(source, all);
        };
        if (auto fault = fault_of(locate)) {
          return refusal(std::move(*fault));
        }
        return all;
      });
}

Outcome<Prepared> prepare_to_save(const Source& source, const InputRequest& request,
                                  const std::optional<Leader>& leader) {
  Outcome<Bound> bound = bind_valid(source, request, LabelUse::ignored, leader);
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

const CheckedProgram& program_of(const Prepared& prepared, std::size_t sample) {
  return prepared.variants.empty() ? prepared.program : prepared.variants[sample];
}

Prepared only_sample(const Prepared& prepared, std::size_t sample) {
  Prepared one{.program = program_of(prepared, sample),
               .samples = {prepared.samples[sample]},
               .report = prepared.report,
               .output_names = prepared.output_names};
  one.report.sample_count = 1;
  one.report.batching = Batching::none;
  return one;
}

Tensor join_samples(std::span<const Tensor> outputs, Batching batching) {
  if (batching == Batching::none) {
    return outputs[0];
  }
  const Shape shape = common_room(mapped(outputs, &Tensor::shape));
  const bool has_axis = batching == Batching::leading_extent && shape.rank() > 0 && shape[0] == 1;
  // A plan may store the results of two branches in different formats.
  ElementType type = outputs[0].element_type();
  for (const Tensor& output : outputs) {
    const ElementType& own = output.element_type();
    type = own.is_float() && type.is_float() && own != type ? wider(type.format(), own.format())
                                                            : type;
  }
  const std::vector<Tensor> pieces = mapped(outputs, [&](const Tensor& output) {
    const Tensor piece = put_in_room(
        output.element_type() == type ? output : Arithmetic{}.cast(output, type), shape);
    return has_axis ? piece : reshape(piece, Shape{1} + shape);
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
