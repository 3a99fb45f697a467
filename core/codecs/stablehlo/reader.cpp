#include "codecs/stablehlo/reader.hpp"

#include <algorithm>
#include <functional>

#include "codecs/limits.hpp"
#include "codecs/stablehlo/flattening.hpp"
#include "codecs/stablehlo/function_reader.hpp"
#include "codecs/stablehlo/survey.hpp"
#include "engine/interpreter.hpp"

namespace ulpscope::stablehlo {
namespace {

std::optional<Tensor> assumed_value(const syntax::Argument& argument, const Reading& reading) {
  const auto written = syntax::find(argument.attributes, assumed_attribute);
  if (!written) {
    return std::nullopt;
  }
  Literal literal = read_literal(reading.file.within(*written), reading.module);
  if (literal.type != argument.type.tensor) {
    fail(error(codes::invalid_attribute, argument.name, " is ", argument.type.text,
               ", but the value assumed for it is ", write_type(literal.type))
             .at(reading.file.locate(*written)));
  }
  return std::move(literal.value);
}

/// Functions are read before their callers, but people read from the top.
void sort_by_position(Diagnostics& diagnostics) {
  std::ranges::stable_sort(diagnostics, {}, [](const Diagnostic& diagnostic) {
    return diagnostic.location.value_or(Location{}).begin;
  });
}

class ModuleSource final : public Source {
 public:
  explicit ModuleSource(std::string_view text) {
    if (auto fault = fault_of([&] { read_steps(text); })) {
      model_.diagnostics.push_back(std::move(*fault));
    }
    sort_by_position(model_.diagnostics);
    keep_first_errors(model_.diagnostics);
    if (model_.diagnostics.empty()) {
      Flat flat = flatten({});
      awaits_arguments_ = flat.awaits_arguments;
      model_.program = std::move(flat.program);
      model_.diagnostics = std::move(flat.diagnostics);
      warn_of_obstacles(model_);
    }
  }

  [[nodiscard]] const Model& model() const override { return model_; }

  [[nodiscard]] Outcome<CheckedProgram> specialise(
      std::span<const Tensor> arguments) const override {
    if (!awaits_arguments_) {
      return *model_.program;
    }
    if (Diagnostics errors = check_arguments(*model_.program, arguments); !errors.empty()) {
      return std::unexpected{std::move(errors)};
    }
    return flatten(arguments).outcome();
  }

  [[nodiscard]] Outcome<CheckedProgram> specialise_to_batch(
      std::span<std::vector<Tensor>> samples) const override {
    if (!awaits_arguments_) {
      return *model_.program;
    }
    Batch batch{samples};
    for (const std::vector<Tensor>& arguments : samples) {
      Trips& trips = batch.trips.emplace_back();
      Flat flat = flatten(arguments, [&](Flattener& flattener) { flattener.record_trips(trips); });
      if (!flat.program) {
        flat.diagnostics[0].message += text(" (in sample ", batch.trips.size() - 1, ")");
        return flat.outcome();
      }
    }
    return flatten({}, [&](Flattener& flattener) { flattener.follow(batch); }).outcome();
  }

 private:
  struct Flat {
    std::optional<CheckedProgram> program;
    Diagnostics diagnostics;
    bool awaits_arguments = false;

    [[nodiscard]] Outcome<CheckedProgram> outcome() const {
      return program ? Outcome<CheckedProgram>{*program} : std::unexpected{diagnostics};
    }
  };

  void read_steps(std::string_view text) {
    const TextIndex index{text};
    const Scanner file{text, index};
    const syntax::Module module = syntax::parse(file);
    Survey found = survey(module, file);
    model_.diagnostics = std::move(found.lacking);
    Reading reading{module, file, std::make_shared<Origins>(), model_.diagnostics};
    model_.origins = reading.origins;

    const syntax::Function& entry = *found.functions.back();
    found.functions.pop_back();
    for (const syntax::Function* const function : found.functions) {
      reading.callees.emplace(function->name, FunctionReader{reading, *function, false}.read());
    }
    FunctionReader reader{reading, entry, true};
    entry_.body = reader.read().body;
    model_.inputs = reader.origins_of(entry_.body->arguments);
    model_.outputs = reader.origins_of(entry_.body->results);
    if (entry.result_types.empty()) {
      fail(error(codes::invalid_interface, "@", entry.name, " returns nothing")
               .at(file.locate(entry.spelling)));
    }
    for (const syntax::Argument& argument : entry.body->arguments) {
      entry_.inputs.push_back({model_.inputs[entry_.inputs.size()], argument.type.tensor,
                               assumed_value(argument, reading)});
    }
  }

  /// There are either no arguments, or all.
  [[nodiscard]] Flat flatten(std::span<const Tensor> arguments,
                             const std::function<void(Flattener&)>& set_up = {}) const {
    Flat flat;
    Builder builder{model_.origins, flat.diagnostics};
    NodeIds inputs;
    for (const auto& [origin, type, assumed] : entry_.inputs) {
      builder.set_origin(origin);
      if (assumed) {
        inputs.push_back(builder.assumed_input(*assumed));
      } else if (arguments.empty()) {
        inputs.push_back(builder.input(type));
      } else {
        inputs.push_back(builder.input(type, arguments[inputs.size()]));
      }
    }
    Index step_count = 0;
    Flattener flattener{builder, step_count};
    if (set_up) {
      set_up(flattener);
    }
    Flattener::Values values;
    NodeIds outputs;
    if (auto fault = fault_of([&] { outputs = flattener.flatten(*entry_.body, inputs, values); })) {
      flat.diagnostics.push_back(std::move(*fault));
    }
    flat.program = std::move(builder).finish(std::move(outputs));
    flat.diagnostics.append_range(flattener.warnings());
    flat.awaits_arguments = flattener.awaits_arguments();
    return flat;
  }

  Model model_;
  EntryPoint entry_;
  bool awaits_arguments_ = false;
};

}  // namespace

std::unique_ptr<Source> read(std::string_view text) { return std::make_unique<ModuleSource>(text); }

bool is_module(const Source& source) {
  return dynamic_cast<const ModuleSource*>(&source) != nullptr;
}

}  // namespace ulpscope::stablehlo
