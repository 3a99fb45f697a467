#pragma once

#include "tensor/blocks.hpp"

namespace ulpscope {

using BlockFiller = std::function<void(const Block&)>;

/// `map_blocks` on the host's threads. Each part of the result gets a filler of its own from
/// `make_filler`, which is called on this thread.
Tensor map_blocks_in_parts(std::span<const Tensor> operands, const ElementType& result_type,
                           const std::function<BlockFiller()>& make_filler);

}  // namespace ulpscope
