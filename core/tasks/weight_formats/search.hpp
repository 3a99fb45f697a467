#pragma once

// Chooses a format for each weight: the smallest model within a limit, or the best within a size.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tasks/weight_formats/choices.hpp"
#include "tasks/weight_formats/gauge.hpp"
#include "tasks/weight_formats/headroom.hpp"

namespace ulpscope::weight_formats {

/// One assignment that has been run whole.
struct Point : Reading {
  Assignment assignment;
  Plan plan;
  double bytes = 0;
  /// Absent unless it was run on the samples held back.
  std::optional<Reading> held_back;

  /// On all the samples that it has been run on.
  [[nodiscard]] bool is_within_limit() const {
    return damage.is_within_limit() && (!held_back || held_back->damage.is_within_limit());
  }
};

struct Report {
  enum class Result : std::uint8_t { complete, sufficient, unfinished, impossible };
  static constexpr auto result_names =
      std::to_array<std::string_view>({"complete", "sufficient", "unfinished", "impossible"});

  std::shared_ptr<const Origins> origins;
  Result result = Result::unfinished;
  Aim aim;
  /// Where it stands in place of a limit.
  std::optional<double> max_bytes;
  std::vector<std::string> formats;
  std::vector<TunedWeight> weights;
  /// Under the plan as it was given, and with each weight in its smallest format.
  double bytes_before = 0;
  double least_bytes = 0;
  /// In the order tried.
  std::vector<Point> points;
  /// A place among those.
  std::optional<std::size_t> best;
  Index searched_count = 0;
  Index held_back_count = 0;
  std::optional<Headroom> headroom;
  Index trials = 0;
  Index expected_trials = 0;
  InputReport inputs;
};

/// For a report that has none. It says what to try.
std::string why_no_answer(const Report& report);

struct Request {
  InputRequest inputs;
  /// For all but the formats of the weights.
  Plan plan;
  Measure measure;
  /// As for `parse_formats`.
  std::vector<std::string> formats;
  std::optional<double> max_bytes;
  /// The names of those that count. With none, all do.
  std::vector<std::string> outputs;
  /// The most runs to search with.
  Index budget = default_budget;
  /// Gets the best answer so far before each run, and gives false to end the search with it.
  std::function<bool(const Report&)> on_progress;
};

Outcome<Report> choose_formats(const Source& source, const Request& request);

}  // namespace ulpscope::weight_formats
