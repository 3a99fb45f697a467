#include "analysis/quiet_run.hpp"

#include <tuple>

#include "analysis/stops.hpp"
#include "engine/execution.hpp"

namespace ulpscope {

std::optional<std::vector<Tensor>> run_quietly(const RunnableProgram& program,
                                               std::span<const Tensor> arguments) {
  std::optional<std::vector<Tensor>> outputs;
  std::ignore = stop_of([&] {
    Execution run{program, arguments};
    run.ignore_flags();
    outputs = std::move(run).finish().outputs;
  });
  return outputs;
}

}  // namespace ulpscope
