// Det, by Gaussian elimination with partial pivoting.

#include "codecs/arrays/elementwise.hpp"
#include "codecs/arrays/reductions.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/indexing/indices.hpp"

namespace ulpscope::onnx {
namespace {

/// The first row changes places with the one that `chosen` names in each matrix.
Value with_first_row(const Value& matrices, const Value& chosen) {
  const Value rows = iota(matrices.builder(), matrices.shape(), 1);
  const Value first = rows.number(0);
  const Value others = select(compare(rows, "EQ", chosen), first, rows);
  return gather_elements(matrices, 1, select(compare(rows, "EQ", first), chosen, others));
}

Results determinant(const Site& site) {
  const Shape shape = site.input_of_rank(0, 2).shape();
  const Index order = shape.back();
  if (shape[shape.rank() - 2] != order) {
    site.refuse(codes::shape_mismatch, "needs square matrices, but got ", shape);
  }
  const Shape batch = shape.before(shape.rank() - 2);
  Value matrices = reshape(widened(site.input()), {batch.element_count(), order, order});
  Value result = broadcast(matrices.number(1), {batch.element_count(), 1, 1});
  for (Index rest = order - 1; rest >= 0; --rest) {
    const Value chosen = place_of_greatest(absolute(slice(matrices, 2, 0, 1)), 1, false);
    const Value swapped = with_first_row(matrices, chosen);
    const Value top = slice(swapped, 1, 0, 1);
    const Value below = slice(swapped, 1, 1, rest);
    const Value pivot = slice(top, 2, 0, 1);
    const Value is_in_place = compare(chosen, "EQ", chosen.number(0));
    result = result * select(is_in_place, pivot, -pivot);
    // Below a pivot of 0 there are only zeros.
    const Value is_singular = compare(pivot, "EQ", pivot.number(0));
    const Value divisor = select(is_singular, pivot.number(1), pivot);
    const Value factors = slice(below, 2, 0, 1) / divisor;
    const Value multiples = factors * slice(top, 2, 1, rest);
    matrices = slice(below, 2, 1, rest) - multiples;
  }
  return convert(reshape(result, batch), site.input().element());
}

}  // namespace

Rules determinant_rules() { return {{"Det", determinant, {1}}}; }

}  // namespace ulpscope::onnx
