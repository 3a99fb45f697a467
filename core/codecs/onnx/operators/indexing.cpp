// Operators that choose elements by their indices.

#include <algorithm>

#include "codecs/onnx/operators/families.hpp"
#include "engine/steps.hpp"

namespace ulpscope::onnx {
namespace {

Value slice_axis(const Value& x, Index axis, Index start, Index end, Index step) {
  const Index extent = x.shape()[axis];
  const auto from_front = [&](Index index) { return index < 0 ? index + extent : index; };
  Index first = std::clamp<Index>(from_front(start), 0, extent);
  Index limit = std::clamp<Index>(from_front(end), 0, extent);
  if (step < 0 && extent > 0) {
    // The same elements are counted forward in the reversed axis.
    first = extent - 1 - std::min(first, extent - 1);
    limit = extent - 1 - std::clamp<Index>(from_front(end), -1, extent - 1);
  }
  const Value source = step < 0 ? reverse(x, axis) : x;
  const Index stride = std::abs(std::clamp(step, -saturated_index, saturated_index));
  limit = std::max(first, limit);
  if (stride == 1) {
    return slice(source, axis, first, limit - first);
  }
  Builder& builder = x.builder();
  return {builder,
          steps::slice(builder, source.id(), axis, first, limit, std::min(stride, extent + 1))};
}

Results slice_node(const Site& site) {
  Value x = site.input();
  const bool is_early = site.opset() < 10;
  const Indices starts = is_early ? site.list("starts") : site.input(1).known_integers();
  const Indices ends = is_early ? site.list("ends") : site.input(2).known_integers();
  const Indices axes = site.axes(
      site.list_or_input("axes", 3).value_or(indices_below(std::ssize(starts))), x.rank());
  const Indices steps = site.list_or_input("steps", 4).value_or(Indices(starts.size(), 1));
  if (ends.size() != starts.size() || axes.size() != starts.size() ||
      steps.size() != starts.size()) {
    site.refuse(codes::invalid_attribute, "needs as many ends, axes and steps as starts");
  }
  if (std::ranges::contains(steps, 0)) {
    site.refuse(codes::invalid_attribute, "cannot go in steps of 0");
  }
  for (std::size_t i = 0; i < starts.size(); ++i) {
    x = slice_axis(x, axes[i], starts[i], ends[i], steps[i]);
  }
  return x;
}

/// The last axis of the indices runs through `extents`, unless there is only one. A short list of
/// constant indices is checked here. Others are checked when they are used, and one that is out
/// of range stays as it is, for that message to quote.
Value counted_from_front(const Site& site, const Value& indices, const Shape& extents) {
  if (!indices.element().is_integer()) {
    site.refuse(codes::type_mismatch, "needs integer indices, but got ", indices.element());
  }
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
  const Value counts_from_end = make("ulpscope.and", {is_negative, compare(moved, "GE", zero)});
  return select(counts_from_end, moved, wide);
}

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

/// The element of an axis that a place outside it repeats.
Index source_of(Index place, Index extent, std::string_view mode) {
  const auto wrapped = [&](Index period) { return ((place % period) + period) % period; };
  if (mode == "wrap") {
    return wrapped(extent);
  }
  if (mode == "edge" || extent == 1) {
    return std::clamp<Index>(place, 0, extent - 1);
  }
  const Index period = 2 * (extent - 1);
  return std::min(wrapped(period), period - wrapped(period));
}

/// A negative edge cuts, before the other one repeats anything.
Value pad_by_repeating(const Site& site, const Value& x, Index axis, Index low, Index high,
                       std::string_view mode) {
  const Index first = std::max<Index>(-low, 0);
  const Index kept = x.shape()[axis] - first + std::min<Index>(high, 0);
  const Index length = x.shape()[axis] + low + high;
  if (kept <= 0 || length < 0) {
    site.refuse(codes::shape_mismatch, "cannot pad axis ", axis, " of ", x.shape(), " by ", low,
                " and ", high);
  }
  site.builder().spend_entries(length);
  Indices sources;
  for (Index place = 0; place < length; ++place) {
    sources.push_back(first + source_of(place - std::max<Index>(low, 0), kept, mode));
  }
  return take(x, axis, integers(site.builder(), sources, {length}));
}

Results pad_node(const Site& site) {
  Value x = site.input();
  const Indices pads = site.has("pads") ? site.list("pads") : site.input(1).known_integers();
  const Indices axes =
      site.axes(site.list_or_input("axes", 3).value_or(indices_below(x.rank())), x.rank());
  site.require_list("pads", pads, 2 * std::ssize(axes), INT32_MIN);
  Indices low(x.shape().extents().size());
  Indices high = low;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    low[axes[i]] = pads[i];
    high[axes[i]] = pads[i + axes.size()];
  }
  const std::string mode = site.choice("mode", {"constant", "reflect", "edge", "wrap"});
  if (mode == "constant") {
    const bool has_fill = site.optional_input(2) && site.input(2).shape().element_count() > 0;
    return pad(x, low, high, has_fill ? site.scalar_input(2) : x.number(site.real("value", 0)));
  }
  for (const Index axis : axes) {
    if (low[axis] != 0 || high[axis] != 0) {
      x = pad_by_repeating(site, x, axis, low[axis], high[axis], mode);
    }
  }
  return x;
}

Results trilu(const Site& site) {
  const Value x = site.input_of_rank(0, 2);
  const Shape plane = x.shape().from(x.rank() - 2);
  const Value columns = iota(site.builder(), plane, 1);
  const Value diagonal = columns - iota(site.builder(), plane, 0);
  const Value edge = site.optional_input(1) ? site.scalar_input(1) : diagonal.number(0);
  const Value is_kept = compare(diagonal, site.flag("upper", true) ? "GE" : "LE", edge);
  return select(is_kept, x, x.number(0));
}

}  // namespace

Rules indexing_rules() {
  return {
      {"Gather", gather},    {"GatherND", gather_nd}, {"Pad", pad_node},
      {"Slice", slice_node}, {"Trilu", trilu},
  };
}

}  // namespace ulpscope::onnx
