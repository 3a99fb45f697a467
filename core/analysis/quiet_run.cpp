#include "analysis/quiet_run.hpp"

#include <tuple>

#include "analysis/stops.hpp"
#include "engine/execution.hpp"
#include "engine/obstacles.hpp"

namespace ulpscope {

std::optional<std::vector<Tensor>> run_quietly(const CheckedProgram& program,
                                               std::span<const Tensor> arguments) {
  std::optional<std::vector<Tensor>> outputs;
  if (find_obstacles(program).empty()) {
    std::ignore = stop_of([&] {
      Execution run{program, arguments};
      run.ignore_flags();
      outputs = std::move(run).finish().outputs;
    });
  }
  return outputs;
}

}  // namespace ulpscope
