// Pools over boxes. Samples have the shape [box, row, column], and a box lists x before y.

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/indexing/indices.hpp"
#include "codecs/onnx/operators/sampling/taps.hpp"

namespace ulpscope::onnx {
namespace {

/// Of one bin, on one axis. The taps of a bin are about the square of it.
constexpr Index most_samples = 64;

/// One entry of each box, as [box, 1, 1].
Value box_entry(const Site& site, Index width, Index place) {
  const Value boxes = site.input_of_rank(1, 2, 2);
  if (!boxes.element().is_float() || boxes.shape()[1] != width) {
    site.refuse(codes::shape_mismatch, "needs boxes of ", width, " floats, but got ",
                boxes.element(), boxes.shape());
  }
  return along(slice(boxes, 1, place, 1), 0, 3);
}

/// The graph has a tap for each sample of the largest bin, with one to spare for a plan that moves
/// a box.
Index samples_to_unroll(const Site& site, const Value& counts) {
  const Value whole = beyond_plans({counts}, [](const Values& count) {
    return convert(clamp(count[0], 0, most_samples + 1), int64);
  });
  // It decides no shape of the model's, so a plan that changes it has not diverged.
  const Value peak = greatest(whole, indices_below(whole.rank()));
  const auto declared = site.builder().value_of(peak.id());
  const Index most = (declared ? constant_of(site.builder(), *declared) : peak).known_integers()[0];
  if (most > most_samples) {
    site.refuse(codes::limit_exceeded, "would read more than ", most_samples,
                " samples along one side of a bin");
  }
  return std::max<Index>(most, 0) + 1;
}

/// The bins of all the boxes on one axis, in pixels.
struct Bins {
  Value start;
  Value size;
  /// The int64 number of each bin.
  Value number;
  Index extent;
};

Bins aligned_bins(const Site& site, Index axis, Index count) {
  const bool is_centred =
      site.opset() >= 16 && site.choice("coordinate_transformation_mode",
                                        {"half_pixel", "output_half_pixel"}) == "half_pixel";
  // Runtimes compute in float32, where a side beside a whole number of bins may fall on it.
  const Format format =
      site.input(1).element() == formats::float64 ? formats::float64 : formats::float32;
  const auto in_pixels = [&](const Value& entry) {
    const Value narrow = convert(entry, format);
    const Value scaled = narrow * narrow.number(site.real("spatial_scale", 1));
    return scaled - narrow.number(is_centred ? 0.5 : 0);
  };
  const Values ends{box_entry(site, 4, 1 - axis), box_entry(site, 4, 3 - axis)};
  const Value start = beyond_plans(
      {ends[0]}, [&](const Values& end) { return convert(in_pixels(end[0]), formats::float64); });
  const Value size = beyond_plans(ends, [&](const Values& end) {
    const Value first = in_pixels(end[0]);
    const Value side = in_pixels(end[1]) - first;
    const Value kept = is_centred ? side : maximum(side, side.number(1));
    return convert(kept / side.number(static_cast<double>(count)), formats::float64);
  });
  return {start, size, along(iota(site.builder(), {count}, 0), axis + 1, 3),
          site.input().shape()[axis + 2]};
}

/// The two taps of one sample in each bin. Bins with fewer samples repeat their last for a maximum,
/// and give it no weight in a mean.
Taps sample_taps(const Bins& bins, const Value& counts, Index number, bool averages) {
  const Value positions =
      beyond_plans({bins.start, bins.size, bins.number, counts}, [&](const Values& bin) {
        const Value one = bin[0].number(1);
        const Value count = maximum(bin[3], one);
        const Value last = count - one;
        const Value step = minimum(last, one.number(static_cast<double>(number)));
        const Value within = (step + one.number(0.5)) / count;
        return bin[0] + ((convert(bin[2], formats::float64) + within) * bin[1]);
      });
  Taps taps = taps_around(positions, 2, bins.extent, nearest_edge);
  for (std::size_t side = 0; side < taps.size(); ++side) {
    taps[side].weight = beyond_plans({positions, counts}, [&](const Values& scalars) {
      const Value& position = scalars[0];
      const Value& count = scalars[1];
      const Value one = count.number(1);
      const Value inside = clamp(position, 0, static_cast<double>(bins.extent - 1));
      const Value fraction = inside - round_down(inside);
      const Value weight = side == 0 ? one - fraction : fraction;
      const Value is_below = compare(position, "LT", -one);
      const Value is_outside =
          either(is_below, compare(position, "GT", one.number(static_cast<double>(bins.extent))));
      const Value is_spare =
          compare(count, "LE", one.number(averages ? static_cast<double>(number) : 0));
      const Value share = averages ? weight / maximum(count, one) : weight;
      const Value is_unused = either(is_outside, is_spare);
      return select(is_unused, one.number(0), share);
    });
  }
  return taps;
}

Value checked_batch(const Site& site, const Value& indices) {
  require_indices(site, indices);
  if (indices.shape().element_count() != site.input(1).shape()[0]) {
    site.refuse(codes::shape_mismatch, "needs a batch index for each of the boxes ",
                site.input(1).shape(), ", but got ", indices.shape());
  }
  return along(checked_indices(indices, site.input().shape()[0]), 0, 3);
}

Results aligned_pool(const Site& site) {
  const Value x = site.input_of_rank(0, 4, 4);
  const Indices shape{site.integer("output_height", 1), site.integer("output_width", 1)};
  site.require_list("output_height and output_width", shape, 2, 1);
  const Index ratio = site.integer("sampling_ratio", 0);
  if (ratio > most_samples) {
    site.refuse(codes::limit_exceeded, "has a sampling_ratio above the limit of ", most_samples);
  }
  const bool averages = site.choice("mode", {"avg", "max"}) == "avg";
  std::vector<Taps> taps(2);
  for (Index axis = 0; axis < 2; ++axis) {
    const Bins bins = aligned_bins(site, axis, shape[axis]);
    const Value counts = beyond_plans({bins.size}, [&](const Values& size) {
      return ratio > 0 ? size[0].number(static_cast<double>(ratio))
                       : make("ulpscope.ceil", {size[0]});
    });
    const Index unrolled = ratio > 0 ? ratio : samples_to_unroll(site, counts);
    for (Index number = 0; number < unrolled; ++number) {
      taps[axis].append_range(sample_taps(bins, counts, number, averages));
    }
  }
  return with_channels_second(
      sample(x, checked_batch(site, site.input(2)), taps, averages ? "add" : "max_elem"));
}

/// The first pixel of each bin, or with `offset` 1 the one after its last.
Value bin_border(const Site& site, Index axis, Index count, Index offset) {
  const Values operands{box_entry(site, 5, 2 - axis), box_entry(site, 5, 4 - axis),
                        along(iota(site.builder(), {count}, 0), axis + 1, 3)};
  return beyond_plans(operands, [&](const Values& scalars) {
    const auto pixel_of = [&](const Value& entry) {
      const Value narrow = convert(entry, formats::float32);
      return make("ulpscope.round_away", {narrow * narrow.number(site.real("spatial_scale", 1))});
    };
    const Value first = pixel_of(scalars[0]);
    const Value one = first.number(1);
    const Value side = maximum(pixel_of(scalars[1]) - first + one, one);
    const Value size = side / one.number(static_cast<double>(count));
    const Value number =
        convert(scalars[2] + scalars[2].number(static_cast<double>(offset)), formats::float32);
    const Value border =
        first + make(offset == 0 ? "ulpscope.floor" : "ulpscope.ceil", {number * size});
    return convert(clamp(border, 0, static_cast<double>(site.input().shape()[axis + 2])), int64);
  });
}

/// An empty bin gives 0.
Results box_max_pool(const Site& site) {
  const Value x = site.input_of_rank(0, 4, 4);
  const Indices shape = site.list("pooled_shape");
  site.require_list("pooled_shape", shape, 2, 1);
  std::vector<Taps> taps(2);
  for (Index axis = 0; axis < 2; ++axis) {
    const Value first = bin_border(site, axis, shape[axis], 0);
    const Value counts = bin_border(site, axis, shape[axis], 1) - first;
    const Value is_empty = compare(counts, "LE", counts.number(0));
    const Value last = counts - counts.number(1);
    const Value zero_pixel = integers(site.builder(), {x.shape()[axis + 2]}, {});
    for (Index step = samples_to_unroll(site, counts) - 1; step >= 0; --step) {
      const Value index = first + minimum(last, integers(site.builder(), {step}, {}));
      taps[axis].push_back({select(is_empty, zero_pixel, index)});
    }
  }
  const Value batch = checked_batch(site, convert(box_entry(site, 5, 0), int64));
  return with_channels_second(sample(x, batch, taps, "max_elem"));
}

}  // namespace

Rules region_rules() {
  return {
      {"MaxRoiPool", box_max_pool, {2, {{"pooled_shape"}, {"spatial_scale"}}}},
      {"RoiAlign",
       aligned_pool,
       {3,
        {{"coordinate_transformation_mode", 16},
         {"mode"},
         {"output_height"},
         {"output_width"},
         {"sampling_ratio"},
         {"spatial_scale"}}}},
  };
}

}  // namespace ulpscope::onnx
