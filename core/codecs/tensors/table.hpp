#pragma once

// CSV and TSV as spreadsheets, pandas and `np.savetxt` save them.

#include <string_view>

#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

/// A tensor of rows and columns for each name that `name_columns` gives. Without it there is one
/// with no name, and a second named "labels" if a column is headed so.
TensorFile read_table(std::string_view text, const ColumnNamer& name_columns);

/// Whether some row of the text is mostly numbers.
bool looks_like_table(std::string_view text);

}  // namespace ulpscope
