#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/sites.hpp"
#include "analysis/verdict/damage.hpp"
#include "tasks/study.hpp"

namespace ulpscope {

struct TuneReport {
  enum class Result : std::uint8_t {
    /// The limit holds, and would not without any one of the names.
    minimal,
    /// The limit holds, but the search ended before it had tried to drop each name.
    sufficient,
    /// The search ended before it found a set.
    unfinished,
    /// No set was found, and keeping everything does not do it.
    impossible,
  };
  static constexpr auto result_names =
      std::to_array<std::string_view>({"minimal", "sufficient", "unfinished", "impossible"});

  Result result = Result::unfinished;
  std::string message;
  /// Beyond what the plan kept already. It is empty unless the limit holds.
  std::vector<std::string> keep;
  /// With those kept.
  Plan plan;
  /// Of the worst output of the worst sample. At the end of a search they are from whole runs.
  double error_before = 0;
  double error = 0;
  double limit = 0;
  /// What is furthest past its limit, or nearest to it.
  Damage damage_before;
  Damage damage;
  Cost cost_before;
  Cost cost;
  Index trials = 0;
  InputReport inputs;
};

struct TuneRequest {
  InputRequest inputs;
  Plan plan;
  Measure measure;
  /// The names of those that count. With none, all do.
  std::vector<std::string> outputs;
  /// The nodes to start from, the likeliest first. With none, the cause is sought.
  std::vector<std::string> suspects;
  /// Of the same outputs. It is computed if it is absent.
  std::optional<ReferenceRun> reference_run;
  /// The most sets to try.
  Index budget = default_budget;
  /// Gets the best answer so far before each trial, and gives false to end the search with it.
  std::function<bool(const TuneReport&)> on_progress;
};

/// Finds few nodes and weights to keep in float32, so that the limit holds on every sample.
Outcome<TuneReport> tune_model(const Source& source, const TuneRequest& request);

}  // namespace ulpscope
