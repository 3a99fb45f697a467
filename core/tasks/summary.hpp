#pragma once

// What can be said of a file or a model with no run.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/recognition.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

struct RecognisedFile {
  Recognition found;
  bool is_plan;
};

RecognisedFile recognise_file(Contents contents);

enum class ModelStatus : std::uint8_t { invalid, valid, runnable, unsupported };

ModelStatus status_of(const Source& source);
std::vector<std::string> open_dimensions(const Source& source);

/// Those of its diagnostics that still hold once it has its inputs.
Diagnostics remarks_on_runs(const Model& model);
/// The same for a task that sets plans side by side, to which TorchLean's bits are no concern.
Diagnostics remarks_on_analyses(const Model& model);

struct NodeSummary : Origin {
  std::shared_ptr<const Origins> origins;
  /// Its own, as `Plan::keep` has them.
  std::vector<std::string> weights;
  /// If it is a quantiser, the name in `Plan::keep` that leaves it out.
  std::optional<std::string> unquantised;
};

std::vector<NodeSummary> summarise_nodes(const Model& model);

/// Of comparing one plan.
struct Effort {
  double seconds = 0;
  double bytes = 0;
};

struct Preview {
  std::vector<NodeSummary> nodes;
  std::vector<NodeName> float_inputs;
  Effort effort;
  InputReport inputs;
};

Outcome<Preview> preview(const Source& source, const InputRequest& request);

}  // namespace ulpscope
