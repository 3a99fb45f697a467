#include "tasks/convert.hpp"

#include "codecs/artifact/writer.hpp"
#include "engine/interpreter.hpp"
#include "precision/apply.hpp"
#include "support/argument_error.hpp"

namespace ulpscope {

Outcome<std::string> convert_model(const Source& source, const InputRequest& inputs,
                                   const Plan& plan, std::string_view target) {
  if (target != "artifact") {
    throw ArgumentError{text("a model converts to an artifact, not to ", in_quotes(target))};
  }
  const auto planned = declared_program(source, inputs).and_then([&](const auto& declared) {
    return apply_plan(declared, plan);
  });
  if (!planned) {
    return std::unexpected{planned.error()};
  }
  const auto& arguments = known_arguments(source, inputs);
  if (!arguments) {
    return artifact::write(*planned);
  }
  if (Diagnostics errors = check_arguments(*planned, *arguments); !errors.empty()) {
    return std::unexpected{std::move(errors)};
  }
  return artifact::write(*planned, *arguments);
}

}  // namespace ulpscope
