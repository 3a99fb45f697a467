#include "codecs/model.hpp"

#include "engine/obstacles.hpp"

namespace ulpscope {

void warn_of_obstacles(Model& model) {
  if (model.program) {
    for (Diagnostic& obstacle : find_obstacles(*model.program)) {
      model.diagnostics.push_back(std::move(obstacle).with_severity(Severity::warning));
    }
  }
}

}  // namespace ulpscope
