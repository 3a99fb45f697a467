#pragma once

// Reading a file of whatever kind. It is recognised by its content, and never by its name.

#include <memory>
#include <string_view>
#include <vector>

#include "codecs/model.hpp"

namespace ulpscope {

/// Any bytes give a source, whose model may be invalid. It does not refer to the bytes.
std::unique_ptr<Source> read_model(std::string_view bytes);

/// Arguments, in order: `{"inputs": [{"dtype", "shape", "bits"}, ...]}`.
Outcome<std::vector<Tensor>> read_inputs(std::string_view bytes);

}  // namespace ulpscope
