// Operators that write at indices. Updates to one place go in row-major order.

#include "codecs/arrays/elementwise.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/indexing/indices.hpp"
#include "codecs/onnx/operators/window.hpp"

namespace ulpscope::onnx {
namespace {

void require_updates(const Site& site, const Value& updates, const Shape& shape) {
  if (updates.shape() != shape) {
    site.refuse(codes::shape_mismatch, "needs updates of the shape ", shape, ", but got ",
                updates.shape());
  }
}

/// The old value counts as a term. A mean of integers is rounded down.
Value scatter_mean(const Value& x, const Value& indices, const Value& updates) {
  const Value one = integers(x.builder(), {1}, {});
  const Value ones = broadcast(one, x.shape());
  const Value counts = scatter_slices(ones, indices, broadcast(one, updates.shape()), "add");
  const ElementType wide = x.element().is_float() ? widened(x).element() : int64;
  const Value before = convert(x, wide);
  const Value totals = scatter_slices(before, indices, convert(updates, wide), "add");
  const Value divisible = wide.is_float() ? totals : totals - modulo(totals, counts);
  return convert(divisible / convert(counts, wide), x.element());
}

Value scatter_as_asked(const Site& site, const Value& indices, const Value& updates) {
  const Value x = site.input();
  const std::string reduction =
      site.choice("reduction", {"none", "add", "mul", "max", "min", "mean"});
  if (reduction == "none") {
    return scatter_slices(x, indices, updates, "replace");
  }
  if (reduction == "mean") {
    return scatter_mean(x, indices, updates);
  }
  if (x.element().is_bool()) {
    return scatter_slices(x, indices, updates,
                          reduction == "add" || reduction == "max" ? "or" : "and");
  }
  const std::map<std::string, std::string_view> combiners{
      {"add", "add"}, {"mul", "multiply"}, {"max", "maximum"}, {"min", "minimum"}};
  return scatter_slices(x, indices, updates, combiners.at(reduction));
}

/// Each element's own coordinates as a vector, with its index in place of the one on `axis`.
Value index_vectors(const Value& indices, Index axis) {
  const Shape shape = indices.shape() + Shape{1};
  Values coordinates;
  for (Index each = 0; each < indices.rank(); ++each) {
    coordinates.push_back(each == axis ? reshape(convert(indices, int64), shape)
                                       : iota(indices.builder(), shape, each));
  }
  return concatenate(coordinates, indices.rank());
}

Results scatter_elements(const Site& site) {
  const Index axis = site.axis(site.integer("axis", 0), site.input().rank());
  const Value indices = element_indices(site, axis);
  require_updates(site, site.input(2), indices.shape());
  return scatter_as_asked(site, index_vectors(indices, axis), site.input(2));
}

Results scatter_nd(const Site& site) {
  const Shape shape = site.input().shape();
  const Value indices = site.input_of_rank(1, 1);
  const Index depth = indices.shape().back();
  if (depth > shape.rank()) {
    site.refuse(codes::shape_mismatch, "cannot index ", shape, " by vectors of length ", depth);
  }
  require_updates(site, site.input(2),
                  indices.shape().before(indices.rank() - 1) + shape.from(depth));
  return scatter_as_asked(site, counted_from_front(site, indices, shape.before(depth)),
                          site.input(2));
}

Results tensor_scatter(const Site& site) {
  const Value cache = site.input_of_rank(0, 2);
  const Value update = site.input_of_rank(1, cache.rank(), cache.rank());
  const Index axis = site.axis(site.integer("axis", -2), cache.rank());
  if (axis == 0) {
    site.refuse(codes::invalid_axis, "cannot write along the axis of the batch");
  }
  const Index room = cache.shape()[axis];
  require_updates(site, update, cache.shape().with(axis, std::min(update.shape()[axis], room)));
  const Shape rows = update.shape().before(axis + 1);
  Value places = iota(site.builder(), rows, axis);
  if (const auto starts = site.optional_input(2)) {
    places = places + broadcast(along(*starts, 0, rows.rank()), rows);
  }
  if (site.choice("mode", {"linear", "circular"}) == "circular") {
    places = modulo(places, integers(site.builder(), {room}, {}));
  }
  return scatter_slices(cache, index_vectors(places, axis), update, "replace");
}

/// The indices count through the whole result.
Results max_unpool(const Site& site) {
  const Value x = site.input_of_rank(0, 3);
  const Window window{site, site.list("kernel_shape"), x.rank() - 2};
  Indices extents = x.shape().extents();
  for (Index axis = 0; axis < window.rank(); ++axis) {
    const Index starts = saturating_multiply(extents[axis + 2] - 1, window.strides[axis]);
    extents[axis + 2] = starts + window.span(axis) - window.low[axis] - window.high[axis];
  }
  if (const auto stated = site.optional_input(2)) {
    extents = stated->known_integers();
  }
  site.require_list("its result's shape", extents, x.rank(), 0);
  require_indices(site, site.input(1));
  require_updates(site, x, site.input(1).shape());
  const Value zeros = broadcast(x.number(0), Shape{extents});
  const Value line = reshape(zeros, {zeros.shape().element_count()});
  const Value places = reshape(site.input(1), x.shape() + Shape{1});
  return reshape(scatter_slices(line, places, x, "replace"), zeros.shape());
}

/// Each cell of each block is added to its place in the padded image.
Results columns_to_image(const Site& site) {
  const Value x = site.input_of_rank(0, 3, 3);
  const Indices image = site.input(1).known_integers();
  site.require_list("image_shape", image, std::ssize(image), 1);
  const Window window{site, site.input(2).known_integers(), std::ssize(image)};
  Indices padded;
  Indices blocks;
  for (Index axis = 0; axis < window.rank(); ++axis) {
    padded.push_back(image[axis] + window.low[axis] + window.high[axis]);
    const Index room = padded.back() - window.span(axis);
    blocks.push_back(room < 0 ? 0 : (room / window.strides[axis]) + 1);
  }
  const Index cells = Shape{window.sizes}.element_count();
  if (image.empty() || x.shape()[1] % cells != 0 || x.shape()[2] != Shape{blocks}.element_count()) {
    site.refuse(codes::shape_mismatch, "cannot lay ", x.shape(), " out as ", blocks, " blocks of ",
                window.sizes);
  }
  const Shape taps = Shape{window.sizes} + Shape{blocks};
  Values coordinates;
  for (Index axis = 0; axis < window.rank(); ++axis) {
    coordinates.push_back(
        reshape(tap_places(site.builder(), window, Shape{blocks}, axis), taps + Shape{1}));
  }
  const Shape planes{x.shape()[0], x.shape()[1] / cells};
  const auto with_first_last = [](const Value& value, Index count) {
    return permute(value,
                   (Shape{axes_from(count, value.rank())} + Shape{indices_below(count)}).extents());
  };
  const Value updates = with_first_last(reshape(x, planes + taps), 2);
  const Value zeros = broadcast(x.number(0), Shape{padded} + planes);
  const Value places = concatenate(coordinates, taps.rank());
  Value result = with_first_last(scatter_slices(zeros, places, updates, "add"), window.rank());
  for (Index axis = 0; axis < window.rank(); ++axis) {
    result = slice(result, axis + 2, window.low[axis], image[axis]);
  }
  return result;
}

}  // namespace

Rules scattering_rules() {
  return {
      {"Col2Im", columns_to_image, {3, {{"dilations"}, {"pads"}, {"strides"}}}},
      {"MaxUnpool", max_unpool, {3, {{"kernel_shape"}, {"pads"}, {"strides"}}}},
      {"Scatter", scatter_elements, {3, {{"axis"}}}},
      {"ScatterElements", scatter_elements, {3, {{"axis"}, {"reduction", 16}}}},
      {"ScatterND", scatter_nd, {3, {{"reduction", 16}}}},
      {"TensorScatter", tensor_scatter, {3, {{"axis"}, {"mode"}}}},
  };
}

}  // namespace ulpscope::onnx
