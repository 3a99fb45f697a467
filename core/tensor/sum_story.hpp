#pragma once

#include "tensor/ordered_sum.hpp"
#include "tensor/recording.hpp"

namespace ulpscope {

/// The steps of one element's sum. Of a long one it keeps the first few thousand, the step at which
/// it stalls, those of the first term that fails, and the last. `lhs` and `rhs` are the tensors
/// that the sum reads: the first factors that are not finite become the story's sources.
Recording::Story tell_sum(const OrderedSum& sum, const Tensor& lhs, const Tensor& rhs,
                          Index element);

/// The tagged factors of the first terms of that element. The operands are as `Contraction` has
/// them.
std::vector<Tag> first_factors(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                               Index term_rank, Index element);

}  // namespace ulpscope
