#pragma once

#include <memory>
#include <string_view>

#include "codecs/model.hpp"

namespace ulpscope::artifact {

/// Reads an artifact of any generation. The result does not refer to the text.
std::unique_ptr<Source> read(std::string_view text);

}  // namespace ulpscope::artifact
