#pragma once

// Ranks a model's layers by what lowering each alone does to the outputs.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/layers.hpp"
#include "tasks/study.hpp"

namespace ulpscope {

enum class RankedBy : std::uint8_t { error, kl, agreement, cosine, snr, perplexity, accuracy };

inline constexpr auto ranked_by_names = std::to_array<std::string_view>(
    {"error", "kl", "agreement", "cosine", "snr", "perplexity", "accuracy"});

/// It throws `ArgumentError`.
RankedBy parse_ranked_by(std::string_view name);

/// What one run does to the outputs, by the measure of the ranking.
struct RunEffect {
  /// Of the worst output. It is absent if the run was stopped.
  std::optional<double> value;
  /// The same on a scale from 0, for the reference, upwards. A stop or a NaN makes it infinite.
  double harm = HUGE_VAL;
  /// The largest relative error of any output.
  double error = HUGE_VAL;
};

struct LayerSensitivity : Layer {
  RunEffect effect;
  /// Its place among the layers in the order computed.
  Index position = 0;
};

struct SensitivityReport {
  std::shared_ptr<const Origins> origins;
  Plan plan;
  RankedBy measure = RankedBy::error;
  /// The reference's own, where that is no matter of course.
  std::optional<double> reference_value;
  /// With all that the plan lowers, and with nothing lowered.
  RunEffect whole;
  RunEffect floor;
  /// Those tried so far, the most harmful first.
  std::vector<LayerSensitivity> layers;
  Index layer_count = 0;
  InputReport inputs;
};

struct SensitivityRequest {
  InputRequest inputs;
  Plan plan;
  Measure measure;
  /// Without one, it is that which has a limit, or else that which suits the outputs.
  std::optional<RankedBy> by;
  /// As for `Layering`.
  std::optional<Index> depth;
  /// It is computed if it is absent.
  std::optional<ReferenceRun> reference_run;
  /// Gets the ranking so far before each layer, and gives false to end with it.
  std::function<bool(const SensitivityReport&)> on_progress;
};

Outcome<SensitivityReport> rank_layers(const Source& source, const SensitivityRequest& request);

/// The same with what the study has computed already, so that several plans share one reference.
/// Its inputs and its reference stand in place of the request's.
Outcome<SensitivityReport> rank_layers_in(Study& study, const SensitivityRequest& request);

}  // namespace ulpscope
