#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"

namespace ulpscope {

/// A file, lowered and checked.
struct Model {
  /// As many of the file's nodes as could be read, also of an invalid model.
  std::shared_ptr<const Origins> origins = std::make_shared<const Origins>();
  std::vector<OriginId> inputs;
  std::vector<OriginId> outputs;
  /// Errors make a model invalid. What stops a valid one from running is a warning here.
  Diagnostics diagnostics;
  /// Absent if the model is invalid.
  std::optional<CheckedProgram> program;
  /// Sample arguments that the file holds, and what its exporter got for them.
  std::optional<std::vector<Tensor>> arguments;
  std::optional<std::vector<Tensor>> reference_outputs;
};

/// A parsed file. What it lowers to can depend on the arguments: an untyped artifact, for one,
/// takes their format.
class Source {
 public:
  virtual ~Source() = default;

  /// The model for no arguments in particular.
  [[nodiscard]] virtual const Model& model() const = 0;

  /// The program for these arguments. `model()` is valid.
  [[nodiscard]] virtual Outcome<CheckedProgram> specialise(
      std::span<const Tensor> /*arguments*/) const {
    return *model().program;
  }
};

/// Adds the obstacles of a valid model to its diagnostics, as warnings.
void warn_of_obstacles(Model& model);

}  // namespace ulpscope
