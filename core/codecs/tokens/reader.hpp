#pragma once

#include <memory>
#include <string_view>

#include "codecs/model.hpp"

namespace ulpscope::tokens {

/// Reads a skeleton, and makes up the weights that were erased. A node's name is its place in the
/// parser's table. Faults end up in the model's diagnostics.
std::unique_ptr<Source> read(std::string_view text);

}  // namespace ulpscope::tokens
