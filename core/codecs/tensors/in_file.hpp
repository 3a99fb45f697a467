#pragma once

// A tensor whose words are a range of a file.

#include <cstdint>

#include "codecs/file.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// As `tensor_from_bytes` reads them, from a range that lies inside. With `may_stay`, a tensor of
/// more than a few words is deferred, and may then have any size.
Tensor tensor_in_file(const TensorType& type, Contents& contents, std::uint64_t offset,
                      std::uint64_t size, bool may_stay);

}  // namespace ulpscope
