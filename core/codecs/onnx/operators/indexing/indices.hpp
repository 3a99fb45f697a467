#pragma once

// Reading and writing at indices that the run computes. One out of range stops the run.

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

void require_indices(const Site& site, const Value& indices);

/// The last axis of the indices runs through `extents`, unless there is only one. A short list of
/// constant indices is checked here. Others are checked when they are used, and one that is out
/// of range stays as it is, for that message to quote.
Value counted_from_front(const Site& site, const Value& indices, const Shape& extents);

/// The indices of GatherElements or ScatterElements, which fit `x` on all axes but `axis`.
Value element_indices(const Site& site, Index axis);

/// Each index replaces its own coordinate on `axis`. On the other axes, `x` is at least as large.
Value gather_elements(const Value& x, Index axis, const Value& indices);

/// Each vector along the last axis of `indices` names a place on the leading axes of `x`.
Value scatter_slices(const Value& x, const Value& indices, const Value& updates,
                     std::string_view combiner);

}  // namespace ulpscope::onnx
