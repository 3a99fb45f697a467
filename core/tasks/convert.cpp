#include "tasks/convert.hpp"

#include "codecs/artifact/writer.hpp"
#include "precision/apply.hpp"
#include "support/argument_error.hpp"

namespace ulpscope {

Outcome<std::string> convert_model(const Source& source, const InputRequest& inputs,
                                   const Plan& plan, std::string_view target) {
  if (target != "artifact") {
    throw ArgumentError{text("a model converts to an artifact, not to ", in_quotes(target))};
  }
  return prepare_to_save(source, inputs).and_then([&](const Prepared& prepared) {
    return apply_plan(prepared.program, plan).transform([&](const CheckedProgram& planned) {
      return prepared.samples.empty() ? artifact::write(planned)
                                      : artifact::write(planned, prepared.samples[0]);
    });
  });
}

}  // namespace ulpscope
