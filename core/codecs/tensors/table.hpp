#pragma once

// CSV and TSV as spreadsheets, pandas and `np.savetxt` save them.

#include <string_view>

#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

/// One tensor of rows and columns, and a second named "labels" if a column is headed so.
TensorFile read_table(std::string_view text);

/// Whether some row of the text is mostly numbers.
bool looks_like_table(std::string_view text);

}  // namespace ulpscope
