// Operators that choose elements by their indices.

#include <algorithm>

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/indexing/indices.hpp"

namespace ulpscope::onnx {
namespace {

/// Replaces the axes from `first` to `end` by those of the index vectors, which lie along
/// `vector_axis`. The first `batch_rank` axes of both go in step.
Value pick(const Site& site, Index first, Index end, Index vector_axis, Index batch_rank) {
  const Value x = site.input();
  Indices carried = axes_from(batch_rank, first);
  const Index resumed = first - batch_rank + vector_axis;
  carried.append_range(axes_from(resumed, resumed + x.rank() - end));
  Shape sizes = x.shape();
  for (Index axis = 0; axis < end; ++axis) {
    if (axis < batch_rank || axis >= first) {
      sizes = sizes.with(axis, std::min<Index>(sizes[axis], 1));
    }
  }
  return make("ulpscope.gather",
              {x, counted_from_front(site, site.input(1), x.shape().between(first, end))},
              {{"offset_dims", carried},
               {"collapsed_slice_dims", axes_from(first, end)},
               {"operand_batching_dims", indices_below(batch_rank)},
               {"start_indices_batching_dims", indices_below(batch_rank)},
               {"start_index_map", axes_from(first, end)},
               {"index_vector_dim", vector_axis},
               {"slice_sizes", sizes.extents()},
               {"checks_bounds", true}});
}

Results gather(const Site& site) {
  const Index axis = site.axis(site.integer("axis", 0), site.input().rank());
  return pick(site, axis, axis + 1, site.input(1).rank(), 0);
}

Results gather_nd(const Site& site) {
  const Value x = site.input_of_rank(0, 1);
  const Value indices = site.input_of_rank(1, 1);
  const Index batch_rank = site.axis(site.integer("batch_dims", 0), indices.rank());
  const Index end = batch_rank + indices.shape().back();
  if (end == batch_rank || end > x.rank()) {
    site.refuse(codes::shape_mismatch, "cannot index ", x.shape(), " by vectors of length ",
                indices.shape().back());
  }
  return pick(site, batch_rank, end, indices.rank() - 1, batch_rank);
}

Results gather_elements_node(const Site& site) {
  const Index axis = site.axis(site.integer("axis", 0), site.input().rank());
  return gather_elements(site.input(), axis, element_indices(site, axis));
}

Results reverse_sequence(const Site& site) {
  const Value x = site.input_of_rank(0, 2);
  const Indices axes = site.axes({site.integer("batch_axis", 1), site.integer("time_axis", 0)}, 2);
  const Value lengths = site.input_of_rank(1, 1, 1);
  require_indices(site, lengths);
  const Index time_axis = axes[1];
  const Value checked = checked_indices(lengths, x.shape()[time_axis] + 1);
  const Value ends = broadcast(along(checked, axes[0], x.rank()), x.shape());
  const Value times = iota(site.builder(), x.shape(), time_axis);
  const Value mirrored = ends - times.number(1) - times;
  return gather_elements(x, time_axis, select(compare(times, "LT", ends), mirrored, times));
}

/// An index out of range gives a line with no "on" value.
Results one_hot(const Site& site) {
  const Shape shape = site.input().shape();
  const Index axis = site.axis(site.integer("axis", -1), shape.rank() + 1);
  const Value depth = convert(site.scalar_input(1), int64);
  const Indices extent = depth.known_integers();
  site.require_list("depth", extent, 1, 0);
  const Value values = site.input(2);
  if (values.shape() != Shape{2}) {
    site.refuse(codes::shape_mismatch, "needs two values, but got the shape ", values.shape());
  }
  const Value written =
      reshape(convert(site.input(), int64), shape.before(axis) + Shape{1} + shape.from(axis));
  const Value moved = written + integers(site.builder(), extent, {});
  const Value indices = select(compare(written, "LT", written.number(0)), moved, written);
  const Value classes = along(iota(site.builder(), Shape{extent}, 0), axis, indices.rank());
  const Value is_on = compare(indices, "EQ", classes);
  const Value on = slice(values, 0, 1, 1);
  return select(is_on, on, slice(values, 0, 0, 1));
}

}  // namespace

Rules gathering_rules() {
  return {
      {"Gather", gather, {2, {{"axis"}}}},
      {"GatherElements", gather_elements_node, {2, {{"axis"}}}},
      {"GatherND", gather_nd, {2, {{"batch_dims", 12}}}},
      {"OneHot", one_hot, {3, {{"axis"}}}},
      {"ReverseSequence", reverse_sequence, {2, {{"batch_axis"}, {"time_axis"}}}},
  };
}

}  // namespace ulpscope::onnx
