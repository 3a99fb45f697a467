#pragma once

#include <memory>
#include <string_view>

#include "codecs/model.hpp"

namespace ulpscope::stablehlo {

/// Reads a module in MLIR's text. Faults end up in the model's diagnostics.
std::unique_ptr<Source> read(std::string_view text);

/// Whether `read` made this source.
bool is_module(const Source& source);

}  // namespace ulpscope::stablehlo
