#include "codecs/modules.hpp"

#include "codecs/artifact/writer.hpp"
#include "codecs/files.hpp"
#include "codecs/stablehlo/writer.hpp"
#include "codecs/tokens/writer.hpp"

namespace ulpscope::testing {

std::string main_of(std::string_view body, std::string_view arguments) {
  return text("func.func @main(", arguments, ") -> (", body.substr(body.rfind(':') + 1), ") {",
              body, "\n}\n");
}

CheckedProgram program_of(const std::string& file, const std::vector<Tensor>& arguments) {
  const auto source = read_model(file);
  for (const Diagnostic& diagnostic : source->model().diagnostics) {
    REQUIRE_MESSAGE(diagnostic.severity != Severity::error, diagnostic.message, "\n", file);
  }
  return arguments.empty() ? *source->model().program : source->specialise(arguments).value();
}

std::string outputs_of(const CheckedProgram& program, const std::vector<Tensor>& arguments) {
  const Run run = interpret(program, arguments).value();
  std::string line;
  for (const char* separator = ""; const Tensor& output : run.outputs) {
    line += separator + shown(output);
    separator = " | ";
  }
  return line;
}

std::string evaluate(const std::string& module, const std::vector<Tensor>& arguments) {
  const CheckedProgram program = program_of(module, arguments);
  const CheckedProgram from_text = program_of(stablehlo::write(program).value());
  std::string outputs = outputs_of(program, arguments);
  CHECK(outputs_of(program_of(artifact::write(program)), arguments) == outputs);
  CHECK(outputs_of(from_text, arguments) == outputs);
  CHECK(tokens::write(*from_text) == tokens::write(*program));
  return outputs;
}

Texts places_of(const std::string& file) {
  const auto source = read_model(file);
  Texts places;
  for (const Diagnostic& diagnostic : source->model().diagnostics) {
    const auto& at = diagnostic.location;
    places.push_back(
        text(at ? text(at->begin.line, ":", at->begin.column, " ") : "", diagnostic.code.name));
  }
  return places;
}

}  // namespace ulpscope::testing
