#pragma once

// Samples that a search does not see, so that its answer can be tried on them.

#include <optional>
#include <string>
#include <vector>

#include "tasks/study.hpp"

namespace ulpscope::weight_formats {

struct Studies {
  Study searched;
  std::optional<Study> held_back;
  Index searched_count = 1;
  Index held_back_count = 0;
  /// Of all the samples.
  InputReport inputs;
};

/// Of eight samples or more, every fourth is held back. They may be runs of their own, or the rows
/// of one batch whose size the model leaves open. `outputs` is as for `with_chosen_outputs`.
Outcome<Studies> open_studies(const Source& source, const InputRequest& request,
                              const Measure& measure, const std::vector<std::string>& outputs);

}  // namespace ulpscope::weight_formats
