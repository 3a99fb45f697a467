#include "codecs/onnx/operators/indexing/indices.hpp"

#include <algorithm>

#include "codecs/arrays/elementwise.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {

void require_indices(const Site& site, const Value& indices) {
  if (!indices.element().is_integer()) {
    site.refuse(codes::type_mismatch, "needs integer indices, but got ", indices.element());
  }
}

Value counted_from_front(const Site& site, const Value& indices, const Shape& extents) {
  require_indices(site, indices);
  if (site.builder().is_constant(indices.id()) &&
      indices.shape().element_count() <= max_list_length) {
    const Indices values = indices.known_integers();
    for (Index i = 0; i < std::ssize(values); ++i) {
      if (const Index extent = extents[i % extents.rank()];
          values[i] < -extent || values[i] >= extent) {
        site.refuse(codes::shape_mismatch, "reads index ", values[i], " of an axis of size ",
                    extent);
      }
    }
    if (std::ranges::none_of(values, [](Index value) { return value < 0; })) {
      return indices;
    }
  }
  const Value wide = convert(indices, int64);
  const Value zero = wide.number(0);
  const Shape shape = extents.rank() == 1 ? Shape{} : Shape{extents.rank()};
  const Value moved = wide + integers(site.builder(), extents.extents(), shape);
  const Value is_negative = compare(wide, "LT", zero);
  const Value counts_from_end = both(is_negative, compare(moved, "GE", zero));
  return select(counts_from_end, moved, wide);
}

Value element_indices(const Site& site, Index axis) {
  const Shape shape = site.input(0).shape();
  const Value indices = site.input_of_rank(1, shape.rank(), shape.rank());
  if (!std::ranges::equal(indices.shape().with(axis, 0), shape, std::less_equal{})) {
    site.refuse(codes::shape_mismatch, "along axis ", axis, " cannot index ", shape, " by ",
                indices.shape());
  }
  return counted_from_front(site, indices, {shape[axis]});
}

Value gather_elements(const Value& x, Index axis, const Value& indices) {
  const Indices others = x.shape().other_axes({axis});
  Value part = x;
  for (const Index other : others) {
    part = slice(part, other, 0, indices.shape()[other]);
  }
  const Indices sizes =
      mapped(part.shape().extents(), [](Index extent) { return std::min<Index>(extent, 1); });
  return make("ulpscope.gather", {part, indices},
              {{"offset_dims", Indices{}},
               {"collapsed_slice_dims", Indices{axis}},
               {"operand_batching_dims", others},
               {"start_indices_batching_dims", others},
               {"start_index_map", Indices{axis}},
               {"index_vector_dim", indices.rank()},
               {"slice_sizes", sizes},
               {"checks_bounds", true}});
}

Value scatter_slices(const Value& x, const Value& indices, const Value& updates,
                     std::string_view combiner) {
  const Indices indexed = indices_below(indices.shape().back());
  return make("ulpscope.scatter", {x, indices, updates},
              {{"update_window_dims", axes_from(indices.rank() - 1, updates.rank())},
               {"inserted_window_dims", indexed},
               {"input_batching_dims", Indices{}},
               {"scatter_indices_batching_dims", Indices{}},
               {"scatter_dims_to_operand_dims", indexed},
               {"index_vector_dim", indices.rank() - 1},
               {"combiner", text(combiner)},
               {"checks_bounds", true}});
}

}  // namespace ulpscope::onnx
