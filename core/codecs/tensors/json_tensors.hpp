#pragma once

// Tensors in JSON. Each is nested arrays of numbers, or `{"dtype", "shape", "bits"}`. A file holds
// one of them, an object of them by name, or a list of them under "inputs" or "outputs".

#include <span>
#include <string>
#include <string_view>

#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

TensorFile read_json_tensors(std::string_view text);

/// `{"outputs": [{"name", "dtype", "shape", "bits"}, ...]}`, which holds every element type.
std::string write_json_tensors(std::span<const NamedTensor> tensors);

}  // namespace ulpscope
