#pragma once

#include <span>
#include <string>
#include <string_view>

#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

/// A file of the same kind that holds these of its tensors, and nothing else: no other array or
/// column, and no title, row name, metadata or time. There is at least one.
std::string strip_tensor_file(std::string_view bytes, std::span<const NamedTensor> kept);

}  // namespace ulpscope
