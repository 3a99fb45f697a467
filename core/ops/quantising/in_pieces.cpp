#include "ops/quantising/in_pieces.hpp"

#include <algorithm>
#include <tuple>

#include "ops/quantising/quantised.hpp"
#include "support/lists.hpp"
#include "tensor/pieces.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

/// The axes along which values share a scale, if they reach from one row into the next.
std::optional<Indices> axes_across_rows(const Quantisation& quantisation, const Indices& axes,
                                        Index rank) {
  if (quantisation.scaling == Scaling::tensor || quantisation.scaling == Scaling::nvfp4) {
    return indices_below(rank);
  }
  const bool sums_rows = std::ranges::contains(axes, 0);
  return quantisation.scaling == Scaling::channel && sums_rows ? std::optional{axes} : std::nullopt;
}

Spread spread_of_pieces(const Arithmetic& arithmetic, const Tensor& x, const Indices& axes,
                        const Quantisation& quantisation) {
  std::optional<Spread> all;
  for_each_piece({x}, [&](std::span<const Tensor> pieces) {
    // The flags are raised when the piece is quantised.
    Arithmetic aside = arithmetic;
    const Tensor values = in_scaling_format(aside, pieces[0], quantisation);
    const Spread own = spread_along(values, axes, quantisation);
    Arithmetic exact;
    all = !all ? own : Spread{exact.maximum(all->high, own.high), own.low.transform([&](auto& low) {
                                return exact.apply(Operation::minimum, {*all->low, low});
                              })};
  });
  return *all;
}

}  // namespace

std::optional<Spread> spread_across_rows(const Arithmetic& arithmetic, const Tensor& rows,
                                         const Quantisation& quantisation, const Indices& axes) {
  return axes_across_rows(quantisation, axes, rows.rank()).transform([&](const Indices& shared) {
    return spread_of_pieces(arithmetic, rows, shared, quantisation);
  });
}

Tensor quantise_in_pieces(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                          const Indices& axes, const PieceQuantiser& quantise_piece) {
  // Pieces are rows, so the axis along which storage runs comes first. Tiles lie along the last
  // axis that is not summed, and that must stay the last.
  const Index leading = quantisation.has_tiles && x.rank() > 2 ? 0 : storage_order(x)[0];
  const Tensor rows = move_axis(x, leading, 0);
  const Indices moved =
      mapped(axes, [&](Index axis) { return axis == leading ? 0 : axis + Index{axis < leading}; });
  const auto whole = spread_across_rows(arithmetic, rows, quantisation, moved);
  if (quantisation.scaling == Scaling::nvfp4) {
    // It may refuse the tensor, and must do so here and not at some reader.
    std::ignore = scales_for(*whole, *whole, quantisation);
  }
  const bool groups_rows = quantisation.has_tiles || (!moved.empty() && moved.back() == 0);
  const Index multiple = groups_rows ? std::max<Index>(quantisation.group_length(), 1) : 1;
  const Tensor result =
      arithmetic.in_rows({rows}, x.element_type(), std::min(multiple, rows.shape()[0]),
                         [=](Arithmetic& inner, std::span<const Tensor> pieces) {
                           return quantise_piece(inner, pieces[0], moved, whole);
                         });
  return move_axis(result, 0, leading);
}

}  // namespace ulpscope::ops
