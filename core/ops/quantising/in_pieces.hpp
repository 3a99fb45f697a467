#pragma once

// Quantising a deferred operand, of which no more than a piece is ever in memory.

#include <functional>
#include <optional>

#include "ops/quantising/scales.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope::ops {

/// Quantises one piece, given the summed axes as it has them, and the `whole` of `to_elements`.
using PieceQuantiser = std::function<Tensor(Arithmetic&, const Tensor& piece, const Indices& axes,
                                            const std::optional<Spread>& whole)>;

/// The `whole` of `to_elements` for pieces of the first axis, along which storage runs. There is
/// none if no scale reaches from one such piece into the next.
std::optional<Spread> spread_across_rows(const Arithmetic& arithmetic, const Tensor& rows,
                                         const Quantisation& quantisation, const Indices& axes);

/// The result is deferred too. No piece splits a group or a tile. Scales that several pieces share
/// take one look at all of `x` first.
Tensor quantise_in_pieces(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                          const Indices& axes, const PieceQuantiser& quantise_piece);

}  // namespace ulpscope::ops
