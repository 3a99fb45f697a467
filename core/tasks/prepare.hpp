#pragma once

// The first step of every task: from a file and what the user gave to a program and its arguments.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "analysis/verdict/padded_positions.hpp"
#include "codecs/file.hpp"
#include "codecs/model.hpp"
#include "codecs/tensors/named_tensor.hpp"
#include "tasks/leader.hpp"

namespace ulpscope {

/// Tensors that the host has in memory. They are matched and rounded as a .safetensors file's are.
struct TensorGroup {
  /// For messages.
  std::string path;
  std::vector<NamedTensor> tensors;
};

struct GivenInput {
  /// A tensor has exactly its input's element type. A file holds any number of tensors.
  std::variant<Tensor, File, TensorGroup> content;
  /// The input that it is for, or empty.
  std::string name;
};

struct InputRequest {
  /// Inputs that are left out are generated. With none, the model's stored arguments serve.
  std::vector<GivenInput> given;
  /// Sizes for open extents that the given inputs do not settle.
  std::map<std::string, Index> extents;
  /// The size of every other open extent. Without it, sizes are chosen at which the model runs.
  std::optional<Index> other_extents;
  /// How to generate, each as "[INPUT=]KIND[:SCALE]". Any of these sets stored arguments aside.
  std::vector<std::string> recipes;
  std::uint64_t seed = 0;
};

/// `mixed` is said only of all the inputs together: some were given, and the rest are `random`.
enum class InputSource : std::uint8_t { given, stored, random, mixed };

/// How several samples were given.
enum class Batching : std::uint8_t {
  none,
  /// Along an axis that the input lacks.
  extra_axis,
  /// Along the input's first axis, where the model fixes 1.
  leading_extent,
};

struct InputUse {
  NodeName name;
  /// In one sample.
  TensorType type;
  InputSource source = InputSource::given;
  /// Where it was found, or how it was made up.
  std::string detail;
  /// The path of the file that held it, if one did.
  std::string file;
};

/// What to tell the user about the arguments.
struct InputReport {
  /// In argument order.
  std::vector<InputUse> inputs;
  InputSource source = InputSource::given;
  Index sample_count = 1;
  Batching batching = Batching::none;
  /// The size that each open extent took, in order of first use.
  std::vector<std::pair<std::string, Index>> extents;
  /// Those of them that no given tensor and no request of their own settled.
  std::vector<std::string> assumed_extents;
  /// What was given, but is no input, weight or labels, such as `"mask" in batch.npz`.
  std::vector<std::string> unused_tensors;
  /// Warnings and notes, among them that inputs were made up.
  Diagnostics notes;
};

/// A program at its declared types, and arguments that suit it.
struct Prepared {
  CheckedProgram program;
  /// The arguments of each run. Inputs that are not batched are the same tensor in all. After the
  /// model's own may come those that `Source::specialise_to_batch` adds.
  std::vector<std::vector<Tensor>> samples;
  /// From a given tensor named "labels" that is no input, for all the samples and in its own shape.
  /// It is int64 if every value is whole, as class numbers and one-hot rows are. Otherwise it is
  /// float64, with rows of probabilities along the last axis.
  std::optional<Tensor> labels;
  /// Where the outputs hold padding, if a given tensor marks that of the samples.
  PaddedPositions padding;
  InputReport report;
  /// By sample, where their values give the model different programs. The first is `program`.
  std::vector<CheckedProgram> variants;
  /// Of the program's outputs.
  std::vector<std::string> output_names;
};

const CheckedProgram& program_of(const Prepared& prepared, std::size_t sample);
/// As if that sample alone had been given, and no labels.
Prepared only_sample(const Prepared& prepared, std::size_t sample);

/// Bad labels must not stop a task that has no use for them.
enum class LabelUse : std::uint8_t { read, ignored };

/// The program is runnable, and there is at least one sample. It throws `ArgumentError` on an
/// unknown recipe, extent or input name.
Outcome<Prepared> prepare(const Source& source, const InputRequest& request,
                          LabelUse labels = LabelUse::read,
                          const std::optional<Leader>& leader = {});

/// For saving a model: the program need not be runnable, and there are no samples unless every
/// argument was given or stored.
Outcome<Prepared> prepare_to_save(const Source& source, const InputRequest& request,
                                  const std::optional<Leader>& leader = {});

/// One output of each sample as one tensor, batched as the inputs were. Those of different
/// shapes are padded with zeros.
Tensor join_samples(std::span<const Tensor> outputs, Batching batching);
/// The same for all the outputs, given by sample.
std::vector<Tensor> join_outputs(const std::vector<std::vector<Tensor>>& samples,
                                 Batching batching);

}  // namespace ulpscope
