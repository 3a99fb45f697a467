#pragma once

// Whether a given shape is an input's, or that of a batch of samples for it.

#include <optional>

#include "codecs/tensors/named_tensor.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

/// The given elements, in row-major order, are `count` tensors of the shape `sample`.
struct Fit {
  Shape sample;
  Index count = 1;
  Batching batching = Batching::none;
};

std::optional<Fit> fit_shape(const NamedTensor& given, const Parameter& parameter);

}  // namespace ulpscope
