#pragma once

// From the tensor that marks the padding of samples to where that lies in each output.

#include <string_view>

#include "tasks/prepare.hpp"

namespace ulpscope {

/// A given tensor of this name has a row for each sample, which is true where that is padded.
inline constexpr std::string_view padding_name = "ulpscope.padding";

/// It calls `fail` if `marks` does not suit the samples.
PaddedPositions locate_padding(const Source& source, const Prepared& prepared, const Tensor& marks);

/// From the zeros of the given attention masks, where no tensor marks the padding.
PaddedPositions infer_padding(const Source& source, const Prepared& prepared);

}  // namespace ulpscope
