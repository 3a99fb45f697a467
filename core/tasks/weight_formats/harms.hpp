#pragma once

// What each format would do to each weight, from about one run for each weight.

#include <functional>
#include <optional>
#include <vector>

#include "tasks/weight_formats/choices.hpp"

namespace ulpscope::weight_formats {

/// Runs an assignment and gives its harm, or nothing if the search is to end.
using Probe = std::function<std::optional<double>(const Assignment&)>;

/// By weight and format, for `best_trades`. `uniform` has the harm of each format in all weights at
/// once. While one weight is tried, the others have the format `rest`.
std::optional<std::vector<std::vector<Option>>> estimate_harms(const Choices& choices,
                                                               const std::vector<double>& uniform,
                                                               std::uint8_t rest,
                                                               const Probe& probe);

}  // namespace ulpscope::weight_formats
