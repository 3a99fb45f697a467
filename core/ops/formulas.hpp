#pragma once

// Pieces that the kernels of many operators share.

#include <functional>
#include <string>
#include <string_view>

#include "ops/operator.hpp"

namespace ulpscope::ops {

using Formula = std::function<Tensor(const Tensor&)>;

/// Applies one formula where the mask holds and another where it does not. Each sees only its own
/// elements, so that neither raises a flag on the other's.
Tensor branch(const Tensor& mask, const Tensor& x, const Formula& where_true,
              const Formula& where_false);

/// A bool tensor.
Tensor is_nan(Arithmetic& arithmetic, const Tensor& x);

/// `candidate` where it is greater than `best`, and `best` elsewhere. Unlike `maximum`, this keeps
/// a NaN only if it came first.
Tensor keep_greater(Arithmetic& arithmetic, const Tensor& best, const Tensor& candidate);

using Combine = std::function<Tensor(const Tensor&, const Tensor&)>;

/// Folds an axis that is not empty onto itself until its extent is 1, which keeps the lanes full.
/// The halves of an odd extent overlap, so `combine` must mind neither order nor repeats.
Tensor fold_axis_by_halves(Tensor x, Index axis, const Combine& combine);

/// The maximum along an axis that is not empty, and that stays with extent 1.
Tensor maximum_along(Arithmetic& arithmetic, Tensor x, Index axis);

/// sqrt(maximum(x, 0))
Tensor clamped_square_root(Arithmetic& arithmetic, const Tensor& x);

/// The sum of the last `axis_count` axes over their element count, which is itself rounded.
Tensor mean(Arithmetic& arithmetic, const Tensor& x, Index axis_count = 1);

/// The same elements with `count` more axes of extent 1 at the end, ready to broadcast.
Tensor with_trailing_axes(const Tensor& x, Index count = 1);

/// "element [1, 2] is -0.5": the first element of `x` where the mask is `side`.
std::string describe_first(const Tensor& mask, bool side, const Tensor& x);

/// `x` itself if it has this type, and otherwise rounded to it.
Tensor in_type(Arithmetic& arithmetic, const Tensor& x, const ElementType& type);

/// Whether a node has this optional flag, and it is true.
bool is_set(const Node& node, std::string_view flag);

/// Which of its operation's results a node is.
std::size_t result_index(const Node& node);

}  // namespace ulpscope::ops
