#pragma once

// Which columns of a table are for which input, by their headings.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tasks/input_names.hpp"

namespace ulpscope {

/// Its `operator()` is a `ColumnNamer`.
struct TableColumns {
  const InputNames& inputs;
  std::span<const Parameter> parameters;
  /// The input that the file is named after, or was given for.
  std::optional<std::size_t> owner;
  bool is_for_owner_alone = false;

  /// It calls `fail` on headings that are nearly the names of several inputs.
  std::vector<std::string> operator()(const std::vector<std::string>& headings) const;
};

}  // namespace ulpscope
