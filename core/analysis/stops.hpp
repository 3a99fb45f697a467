#pragma once

// A run that is stopped is a finding about its plan. One that runs out of memory is not, so that
// ends the whole task.

#include <optional>
#include <type_traits>
#include <utility>

#include "graph/diagnostic.hpp"

namespace ulpscope {

/// Like `fault_of`, but it calls `fail` if memory ran out.
template <class Work>
std::optional<Diagnostic> stop_of(Work&& work) {
  std::optional<Diagnostic> fault = fault_of(std::forward<Work>(work));
  if (fault && fault->code == codes::out_of_memory) {
    fail(std::move(*fault));
  }
  return fault;
}

/// The outcome of a task, which is a refusal if a fault ends it.
template <class Task>
std::invoke_result_t<Task> outcome_of(Task&& task) {
  try {
    return std::forward<Task>(task)();
  } catch (Fault& fault) {
    return refusal(std::move(fault.diagnostic));
  }
}

}  // namespace ulpscope
