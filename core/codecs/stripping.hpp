#pragma once

// A model's files without what does not affect its results, for sharing. Exporters leave paths,
// stack traces and source lines in a file, and tools leave weights that nothing reads.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/file.hpp"

namespace ulpscope {

struct StrippedModel {
  std::string bytes;
  /// One for each file of external data that was given. It is empty if the model reads none of it.
  std::vector<std::string> data;
};

/// The result has the same nodes, names and values. Weights stay where they were in their files,
/// so either a stripped file or its original will do beside the others.
/// An artifact's sample arguments and outputs stay only with `keeps_samples`.
/// A formula, which is all the user's own words, stays as it is.
StrippedModel strip_model(std::string_view bytes, std::span<const File> data, bool keeps_samples);

}  // namespace ulpscope
