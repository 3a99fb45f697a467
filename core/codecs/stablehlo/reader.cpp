#include "codecs/stablehlo/reader.hpp"

#include <algorithm>

#include "codecs/limits.hpp"
#include "codecs/stablehlo/function_reader.hpp"
#include "codecs/stablehlo/survey.hpp"
#include "engine/control_flow.hpp"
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
      const Flattened flat = flatten(graph_);
      awaits_arguments_ = flat.awaits_arguments;
      model_.program = flat.program ? std::optional{*flat.program} : std::nullopt;
      model_.diagnostics = flat.program.error_or(flat.warnings);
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
    return flatten(graph_, arguments).program;
  }

  [[nodiscard]] Outcome<CheckedProgram> specialise_to_batch(
      std::span<std::vector<Tensor>> samples) const override {
    return awaits_arguments_ ? flatten_for_batch(graph_, samples) : *model_.program;
  }

 private:
  void read_steps(std::string_view text) {
    const TextIndex index{text};
    const Scanner file{text, index};
    const syntax::Module module = syntax::parse(file);
    Survey found = survey(module, file);
    model_.diagnostics = std::move(found.lacking);
    Reading reading{module, file, std::make_shared<Origins>(), model_.diagnostics};
    model_.origins = graph_.origins = reading.origins;

    const syntax::Function& entry = *found.functions.back();
    found.functions.pop_back();
    for (const syntax::Function* const function : found.functions) {
      reading.callees.emplace(function->name, FunctionReader{reading, *function, false}.read());
    }
    graph_.body = FunctionReader{reading, entry, true}.read().body;
    model_.inputs = graph_.body->argument_origins;
    model_.outputs = graph_.body->result_origins;
    if (entry.result_types.empty()) {
      fail(error(codes::invalid_interface, "@", entry.name, " returns nothing")
               .at(file.locate(entry.spelling)));
    }
    for (const syntax::Argument& argument : entry.body->arguments) {
      graph_.inputs.push_back({model_.inputs[graph_.inputs.size()], argument.type.tensor,
                               assumed_value(argument, reading)});
    }
  }

  Model model_;
  NestedGraph graph_;
  bool awaits_arguments_ = false;
};

}  // namespace

std::unique_ptr<Source> read(std::string_view text) { return std::make_unique<ModuleSource>(text); }

bool is_module(const Source& source) {
  return dynamic_cast<const ModuleSource*>(&source) != nullptr;
}

}  // namespace ulpscope::stablehlo
