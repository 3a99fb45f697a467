// Operators that cut or extend a tensor.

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

Results centre_crop_or_pad(const Site& site) {
  const Value x = site.input();
  const Indices axes = site.axes(site.list("axes", indices_below(x.rank())), x.rank());
  const Indices extents = site.input(1).known_integers();
  site.require_list("its shape", extents, std::ssize(axes), 0);
  Indices low(x.shape().extents().size());
  Indices high = low;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Index growth = extents[i] - x.shape()[axes[i]];
    low[axes[i]] = growth / 2;
    high[axes[i]] = growth - (growth / 2);
  }
  return pad(x, low, high, x.number(0));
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

Rules slice_rules() {
  return {
      {"CenterCropPad", centre_crop_or_pad, {2, {{"axes"}}}},
      {"Pad", pad_node, {4, {{"mode"}, {"pads", 2, 10}, {"value", 1, 10}}}},
      {"Slice", slice_node, {5, {{"axes", 1, 9}, {"ends", 1, 9}, {"starts", 1, 9}}}},
      {"Trilu", trilu, {2, {{"upper"}}}},
  };
}

}  // namespace ulpscope::onnx
