#pragma once

// What an output is, which decides the measures that suit it.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

enum class OutputKind : std::uint8_t {
  /// Logits or probabilities.
  scores,
  embeddings,
  sound,
  picture,
  /// Any other numbers, such as a loss or coordinates.
  values,
  /// Integers or bools, which are right or wrong.
  classes,
};

inline constexpr auto output_kind_names = std::to_array<std::string_view>(
    {"scores", "embeddings", "sound", "picture", "values", "classes"});

/// It throws `ArgumentError`.
OutputKind parse_output_kind(std::string_view name);

/// What the user says that outputs are, by their names.
using StatedKinds = std::vector<std::pair<std::string, OutputKind>>;
/// In place of a name: every output of floats that can be of the kind.
inline constexpr std::string_view any_output = "*";

/// What is known of an output before it has values.
struct OutputHint {
  std::string name;
  std::optional<OutputKind> stated;
  /// Whether that was said of this very output, which then has to fit it.
  bool is_singled_out = false;

  friend bool operator==(const OutputHint&, const OutputHint&) = default;
};
using OutputHints = std::vector<OutputHint>;

/// It throws `ArgumentError` if a kind is stated for an output that is not among the names.
OutputHints hints_for(const std::vector<std::string>& names, const StatedKinds& stated);

struct OutputReading {
  /// How far it can be relied on. What may yet be scores is still held to its classes.
  enum class Basis : std::uint8_t { hunch, evidence, statement };

  OutputKind kind = OutputKind::values;
  Basis basis = Basis::evidence;
};

/// Whether an output is known to hold probabilities, and whether each stands by itself.
enum class Shares : std::uint8_t { none, some, independent };

/// `source` is the node that computes the words of `runs`.
Shares shares_in(const Program& program, NodeId source, std::span<const Tensor> runs,
                 const OutputHint& hint);

/// Whether the name is that of an attention's keys or values, which a later call reads again.
bool is_named_as_cache(std::string_view name);

/// One output of the reference program.
struct SeenOutput {
  const Program& program;
  /// The node that computes its words.
  NodeId source;
  /// Of one shape.
  std::span<const Tensor> runs;
  /// Whether it is a vector with one number for each sample of a batch.
  bool is_one_per_sample;
  Shares shares;
};

/// It throws `ArgumentError` if an output that was singled out cannot be what it is said to be.
OutputReading read_output(const SeenOutput& output, const OutputHint& hint);

}  // namespace ulpscope
