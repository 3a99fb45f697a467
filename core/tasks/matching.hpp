#pragma once

// Which of the given tensors is for which input: by name, or else by order.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codecs/tensors/named_tensor.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

struct Offer {
  NamedTensor tensor;
  /// Empty for a tensor that came in no file.
  std::string path;
  /// Why it has no values, such as that it holds strings. That matters only if it is used.
  std::optional<Diagnostic> fault;
  /// Whether it is its file's one tensor with no name.
  bool is_named_by_file = false;

  /// Its own, or its file's without the folder and the extension. It may be empty.
  [[nodiscard]] std::string name() const;
  /// Such as `"x" in batch.npz`.
  [[nodiscard]] std::string description() const;
};

/// What one file or argument holds.
struct Offers {
  std::vector<Offer> list;
  bool keeps_order = true;
  /// See `TensorFile::notes`.
  Diagnostics notes;
};

/// It calls `fail` on a file that cannot be read.
Offers offers_in(const File& file, const ColumnNamer& name_columns);
Offers offers_in(const TensorGroup& group);

/// `np.savez` calls its unnamed arguments arr_0, arr_1 and so on.
std::optional<std::size_t> place_of(const Offer& offer);

/// A mere number, as in 0.npy, is no name.
std::string name_of_file(std::string_view path);

struct Matching {
  /// One for each input.
  std::vector<std::optional<Offer>> offers;
  std::optional<Offer> labels;
  /// See `padding_name`.
  std::optional<Offer> padding;
  /// See `InputReport::unused_tensors`.
  std::vector<std::string> unused;
  Diagnostics notes;
};

/// It calls `fail` on a file that cannot be read, on tensors for which no input is left, and where
/// names and order disagree.
Matching match_inputs(const Model& model, std::span<const Parameter> parameters,
                      const std::vector<GivenInput>& given);

}  // namespace ulpscope
