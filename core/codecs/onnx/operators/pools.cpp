// Pools over the spatial axes, and the one norm that pools.

#include <algorithm>
#include <cmath>

#include "codecs/arrays/elementwise.hpp"
#include "codecs/arrays/reductions.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/window.hpp"

namespace ulpscope::onnx {
namespace {

/// The lists of a window cover the batch and the channels too.
Indices for_all_axes(Index leading, const Indices& spatial) {
  return (Shape{leading, leading} + Shape{spatial}).extents();
}

/// With `ceil_mode`, a last window may overhang the padding, if it starts before the padding does.
Window with_overhang(const Site& site, Window window) {
  if (!site.flag("ceil_mode") || window.pads_to_same()) {
    return window;
  }
  for (Index axis = 0; axis < window.rank(); ++axis) {
    const Index end = window.low[axis] + site.input().shape()[axis + 2];
    const Index room = end + window.high[axis] - window.span(axis);
    const Index stride = window.strides[axis];
    const Index last = (room + stride - 1) / stride * stride;
    window.high[axis] += (last < end ? last : last - stride) - room;
  }
  return window;
}

Attributes attributes_of(const Window& window) {
  return {{"window_dimensions", for_all_axes(1, window.sizes)},
          {"window_strides", for_all_axes(1, window.strides)},
          {"padding_low", for_all_axes(0, window.low)},
          {"padding_high", for_all_axes(0, window.high)},
          {"base_dilations", Indices(window.sizes.size() + 2, 1)},
          {"window_dilations", for_all_axes(1, window.dilations)}};
}

Value pool(const Value& x, const Window& window, std::string_view combiner, const Value& initial) {
  Attributes attributes = attributes_of(window);
  attributes.set("combiner", text(combiner));
  return make("ulpscope.reduce_window", {x, initial}, std::move(attributes));
}

Window window_of(const Site& site) {
  return sliding_window(site, site.input_of_rank(0, 3), site.list("kernel_shape"));
}

/// Each element's place in the whole tensor. The spatial axes may count in column-major order.
Value places_in(const Site& site, const Shape& shape) {
  Indices order = indices_below(shape.rank());
  if (site.flag("storage_order")) {
    std::reverse(order.begin() + 2, order.end());
  }
  const Value places = iota(site.builder(), {shape.element_count()}, 0);
  return permute(reshape(places, shape.at(order)), order);
}

/// The place of the first greatest element in each window. Padding has the place -1.
Value place_of_maximum(const Site& site, const Window& window) {
  const Value x = site.input();
  const auto keep_better = [](Builder& body, const NodeIds& arguments) {
    const Value best{body, arguments[0]};
    const Value best_place{body, arguments[1]};
    const Value next{body, arguments[2]};
    const Value next_place{body, arguments[3]};
    const Value has_none = compare(best_place, "LT", best_place.number(0));
    const Value is_better = either(has_none, compare(next, "GT", best));
    return NodeIds{select(is_better, next, best).id(),
                   select(is_better, next_place, best_place).id()};
  };
  Attributes attributes = attributes_of(window);
  attributes.set("body",
                 site.builder().region({x.element(), int64, x.element(), int64}, keep_better));
  attributes.set("result", Index{1});
  const Value places = places_in(site, x.shape());
  return make("ulpscope.reduce_window", {x, places, x.lowest(), places.number(-1)},
              std::move(attributes), int64);
}

Results max_pool(const Site& site) {
  const Window window = with_overhang(site, window_of(site));
  Values results{pool(site.input(), window, "maximum", site.input().lowest())};
  if (site.wants_output(1)) {
    results.push_back(place_of_maximum(site, window));
  }
  return results;
}

/// How many cells each window averages. An overhang never counts, and padding only on request.
Value cell_counts(const Site& site, const Window& padded, Window window) {
  const Value one = integers(site.builder(), {1}, {});
  Indices extents = site.input().shape().from(2).extents();
  for (Index axis = 0; axis < window.rank() && site.flag("count_include_pad"); ++axis) {
    extents[axis] += padded.low[axis] + padded.high[axis];
    window.low[axis] = 0;
    window.high[axis] -= padded.high[axis];
  }
  const auto is_positive = [](Index cells) { return cells > 0; };
  if (std::ranges::none_of(window.low, is_positive) &&
      std::ranges::none_of(window.high, is_positive)) {
    return integers(site.builder(), {Shape{window.sizes}.element_count()}, {});
  }
  return pool(broadcast(one, Shape{for_all_axes(1, extents)}), window, "add", one.number(0));
}

Results average_pool(const Site& site) {
  const Value x = site.input();
  const Window padded = window_of(site);
  const Window window = with_overhang(site, padded);
  const Value totals = pool(x, window, "add", x.number(0));
  return totals / convert(cell_counts(site, padded, window), x.element());
}

double lp_exponent(const Site& site) {
  const double p = site.opset() < 2 ? site.real("p", 2) : static_cast<double>(site.integer("p", 2));
  if (!(p > 0)) {
    site.refuse(codes::invalid_attribute, "needs a positive p");
  }
  return p;
}

Results lp_pool(const Site& site) {
  const Window window = with_overhang(site, window_of(site));
  const Value norms = root_of_powers(
      widened(site.input()), lp_exponent(site),
      [&](const Value& terms) { return pool(terms, window, "add", terms.number(0)); });
  return convert(norms, site.input().element());
}

Results global_lp_pool(const Site& site) {
  const Value x = site.input_of_rank(0, 2);
  return convert(lp_norm(widened(x), axes_from(2, x.rank()), lp_exponent(site)), x.element());
}

Rule global(std::string_view op_type, Value (*combine)(const Value&, const Indices&)) {
  return {op_type,
          [combine](const Site& site) {
            const Value x = site.input_of_rank(0, 2);
            return combine(x, axes_from(2, x.rank()));
          },
          {1}};
}

/// The window runs across the channels. Each square is scaled on its way, so that it fits.
Results local_response_normalisation(const Site& site) {
  const Value x = widened(site.input_of_rank(0, 2));
  const Index size = site.integer("size");
  site.require_list("size", {size}, 1, 1);
  const double share = site.real("alpha", 1e-4F) / static_cast<double>(size);
  const double root = std::sqrt(std::abs(share));
  const Value scaled = x * x.number(root);
  const Shape lines{1, x.shape()[0], x.shape()[1], x.shape().from(2).element_count()};
  Window window{site, {size, 1}, 2};
  window.low[0] = (size - 1) / 2;
  window.high[0] = size / 2;
  const Value squares = reshape(scaled * scaled, lines);
  const Value totals = reshape(pool(squares, window, "add", x.number(0)), x.shape());
  const Value bias = x.number(site.real("bias", 1));
  const Value base = share < 0 ? bias - totals : bias + totals;
  const Value divisor = elementwise("pow", {base, x.number(site.real("beta", 0.75F))});
  return convert(x / divisor, site.input().element());
}

Schema pool_schema(std::vector<KnownAttribute> attributes) {
  attributes.insert(attributes.end(), {{"auto_pad"}, {"kernel_shape"}, {"pads"}, {"strides"}});
  return {1, std::move(attributes)};
}

}  // namespace

Rules pooling_rules() {
  return {
      {"AveragePool", average_pool,
       pool_schema({{"ceil_mode", 10}, {"count_include_pad", 7}, {"dilations", 19}})},
      {"LpPool", lp_pool, pool_schema({{"ceil_mode", 18}, {"dilations", 18}, {"p"}})},
      {"MaxPool", max_pool,
       pool_schema({{"ceil_mode", 10}, {"dilations", 10}, {"storage_order", 8}})},
      global("GlobalAveragePool", mean),
      global("GlobalMaxPool", greatest),
      {"GlobalLpPool", global_lp_pool, {1, {{"p"}}}},
      {"LRN", local_response_normalisation, {1, {{"alpha"}, {"beta"}, {"bias"}, {"size"}}}},
  };
}

}  // namespace ulpscope::onnx
