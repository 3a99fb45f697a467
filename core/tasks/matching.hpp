#pragma once

// Which of the given tensors is for which input: by name, or else by order.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/tensors/named_tensor.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

struct Offer {
  NamedTensor tensor;
  /// Empty for a tensor that came in no file.
  std::string path;

  /// Such as `"x" in batch.npz`.
  [[nodiscard]] std::string description() const;
};

struct Matching {
  /// One for each input.
  std::vector<std::optional<Offer>> offers;
  std::optional<Offer> labels;
  /// See `InputReport::unused_tensors`.
  std::vector<std::string> unused;
  Diagnostics notes;
};

/// It calls `fail` on a file that cannot be read, and on tensors for which no input is left.
Matching match_inputs(const Model& model, const std::vector<GivenInput>& given);

/// The place among the inputs of the one with this name. It throws `ArgumentError` if none has it.
std::size_t input_named(const Model& model, std::string_view name);

}  // namespace ulpscope
