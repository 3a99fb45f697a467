#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/file.hpp"
#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

/// In the order of the header, which the format's own writer sorts by type and by name. The tensors
/// of a large file are deferred.
TensorFile read_safetensors(Contents contents);

/// The element types that every reader of the format has, narrowest first.
std::vector<ElementType> safetensors_types();

/// Each tensor has one of `safetensors_types`, and a name of its own.
std::string write_safetensors(std::span<const NamedTensor> tensors);

}  // namespace ulpscope
