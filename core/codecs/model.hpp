#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/builder.hpp"
#include "graph/diagnostic.hpp"

namespace ulpscope {

/// A file, lowered and checked.
struct Model {
  /// As many of the file's nodes as could be read, also of an invalid model.
  std::shared_ptr<const Origins> origins = std::make_shared<const Origins>();
  std::vector<OriginId> inputs;
  std::vector<OriginId> outputs;
  /// Where the file names its results apart from the nodes that make them.
  std::vector<std::string> output_names;
  /// Errors make a model invalid. What stops a valid one from running is a warning here.
  Diagnostics diagnostics;
  /// Absent if the model is invalid, or cannot be lowered until its arguments are known.
  std::optional<CheckedProgram> program;
  /// Sample arguments that the file holds, and what its exporter got for them.
  std::optional<std::vector<Tensor>> arguments;
  std::optional<std::vector<Tensor>> reference_outputs;
  /// Of an untyped artifact: every float has the format of the first argument.
  bool takes_format_of_arguments = false;
  /// The files in which the model keeps weights, by their paths from its own folder.
  std::vector<std::string> external_files;
  /// The names of tensors in other files that have served as weights, and so are no arguments.
  std::vector<std::string> supplied_weights;

  [[nodiscard]] bool is_valid() const { return program || !has_errors(diagnostics); }
};

/// One axis of an input. It has a size, or else a name such as "batch" that stands for any size.
struct Extent {
  Index size = 0;
  std::string symbol;

  [[nodiscard]] bool is_open() const { return !symbol.empty(); }
};

inline std::string to_text(const Extent& extent) {
  return extent.is_open() ? extent.symbol : to_text(extent.size);
}

std::vector<Extent> fixed_extents(const Shape& shape);

/// An input as the file declares it.
struct Parameter {
  OriginId origin = 0;
  ElementType element;
  /// Absent where even the rank is left open.
  std::optional<std::vector<Extent>> extents;
};

/// A parsed file. What it lowers to can depend on the arguments: an untyped artifact, for one,
/// takes their format.
class Source {
 public:
  virtual ~Source() = default;

  /// The model for no arguments in particular.
  [[nodiscard]] virtual const Model& model() const = 0;

  /// The inputs of a valid model, in argument order.
  [[nodiscard]] virtual std::vector<Parameter> parameters() const;

  /// The program for these arguments. `model()` is valid.
  [[nodiscard]] virtual Outcome<CheckedProgram> specialise(
      std::span<const Tensor> /*arguments*/) const {
    return *model().program;
  }

  /// The same with the shapes, branches and loops that the decider gives, where guards hold them.
  [[nodiscard]] virtual Outcome<CheckedProgram> specialise_by(std::span<const Tensor> arguments,
                                                              const Decider& /*decider*/) const {
    return specialise(arguments);
  }

  /// One program for samples that `specialise` gives different ones, as far as there is one. It
  /// may take further arguments, which are then added to each sample.
  [[nodiscard]] virtual Outcome<CheckedProgram> specialise_to_batch(
      std::span<std::vector<Tensor>> samples) const {
    return specialise(samples[0]);
  }
};

/// The names of the open extents, in order of first use.
std::vector<std::string> symbols_of(const std::vector<Parameter>& parameters);

/// What the file calls each result, or else "output_0" and so on.
std::vector<std::string> output_names(const Model& model);

/// Whether any node has a float format that does not hold float32.
bool has_narrow_floats(const Origins& origins);

/// Adds the obstacles of a valid model to its diagnostics, as warnings.
void warn_of_obstacles(Model& model);

}  // namespace ulpscope
