#pragma once

#include <optional>
#include <span>

#include "codecs/model.hpp"
#include "codecs/onnx/outline.hpp"

namespace ulpscope::onnx {

/// Without arguments, open extents count as 1, and a shape, a branch or a loop that depends on an
/// input's values is an error with the code `awaits_inputs`.
Model lower(const Outline& outline, std::optional<std::span<const Tensor>> arguments,
            const Decider& decider = {});

}  // namespace ulpscope::onnx
