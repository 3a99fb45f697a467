#pragma once

// Where the numbers of a table stand: below titles and headings, and beside margins and row names.

#include <string_view>
#include <vector>

#include "codecs/tensors/cells.hpp"
#include "graph/diagnostic.hpp"

namespace ulpscope {

struct TableLayout {
  char delimiter = ',';
  /// The rows of data, as views into the text. There is at least one.
  std::vector<std::string_view> rows;
  /// The rows with a heading for each column, such as one of names and one of units.
  std::vector<Cells> headings;
  /// The empty columns at the left.
  Index margin = 0;
  /// Past the margin and any row names.
  Index first_column = 0;
  Index width = 0;
  /// What was left out, where the text does not say so outright.
  Diagnostics notes;
};

/// It calls `fail` where the text can be read in two ways.
TableLayout find_table_layout(std::string_view text, const TextIndex& index);

}  // namespace ulpscope
