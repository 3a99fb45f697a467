#include "tasks/prepare.hpp"

#include "engine/interpreter.hpp"
#include "engine/obstacles.hpp"
#include "tasks/generated_inputs.hpp"

namespace ulpscope {

const std::optional<std::vector<Tensor>>& known_arguments(const Source& source,
                                                          const InputRequest& request) {
  return request.given ? request.given : source.model().arguments;
}

Outcome<CheckedProgram> declared_program(const Source& source, const InputRequest& request) {
  const Model& model = source.model();
  if (!model.program) {
    return std::unexpected{model.diagnostics};
  }
  const auto& arguments = known_arguments(source, request);
  return arguments ? source.specialise(*arguments) : *model.program;
}

Outcome<Prepared> prepare(const Source& source, const InputRequest& request) {
  const Outcome<CheckedProgram> program = declared_program(source, request);
  if (!program) {
    return std::unexpected{program.error()};
  }
  if (Diagnostics obstacles = find_obstacles(*program); !obstacles.empty()) {
    return std::unexpected{std::move(obstacles)};
  }
  const auto& arguments = known_arguments(source, request);
  if (!arguments) {
    return Prepared{*program, generate_inputs(*program, request.seed), InputSource::random};
  }
  if (Diagnostics errors = check_arguments(*program, *arguments); !errors.empty()) {
    return std::unexpected{std::move(errors)};
  }
  return Prepared{*program, *arguments, request.given ? InputSource::given : InputSource::stored};
}

}  // namespace ulpscope
