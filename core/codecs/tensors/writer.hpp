#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

/// The bytes of an "npz", "safetensors" or "json" file. A type that the file's format lacks is
/// widened to one that holds every value. It throws `ArgumentError` where there is none.
std::string write_tensors(std::vector<NamedTensor> tensors, std::string_view format);

}  // namespace ulpscope
