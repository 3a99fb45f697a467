// Resize and Upsample, one axis at a time. Places and weights are constants, and only the blending
// is computed.

#include <algorithm>
#include <cmath>

#include "codecs/arrays/elementwise.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

struct Stretch {
  Index axis = 0;
  Index from = 0;
  Index to = 0;
  /// The factor is `numerator / denominator`, which stays exact where it comes of two sizes.
  double numerator = 1;
  double denominator = 1;
  /// The first and last position of a crop, as shares of the axis.
  std::optional<std::pair<double, double>> crop;

  [[nodiscard]] double factor() const { return numerator / denominator; }
  [[nodiscard]] double shrunk(double place) const { return place * denominator / numerator; }
};

/// Before opset 11 there were only scales, and one way to place the result.
bool is_early_resize(const Site& site) { return site.opset() < 11 || site.name() == "Upsample"; }

std::string placing_of(const Site& site) {
  return is_early_resize(site) ? "asymmetric"
                               : site.choice("coordinate_transformation_mode",
                                             {"half_pixel", "half_pixel_symmetric",
                                              "pytorch_half_pixel", "align_corners", "asymmetric",
                                              "tf_half_pixel_for_nn", "tf_crop_and_resize"});
}

/// An input that is not used may be there as an empty tensor.
std::optional<Value> filled_input(const Site& site, std::size_t place) {
  const auto value = site.optional_input(place);
  return value && value->shape().element_count() > 0 ? value : std::nullopt;
}

Index checked_length(const Site& site, double length) {
  if (std::isnan(length) || length < 0 || length > Shape::max_volume) {
    site.refuse(codes::invalid_attribute, "can give an axis from 0 to 2^53 elements");
  }
  return static_cast<Index>(length);
}

/// The one factor for all axes at which the result fits within the sizes, or covers them.
void keep_aspect_ratio(const Site& site, std::vector<Stretch>& stretches, bool covers) {
  const Stretch common = covers ? std::ranges::max(stretches, {}, &Stretch::factor)
                                : std::ranges::min(stretches, {}, &Stretch::factor);
  for (Stretch& stretch : stretches) {
    stretch.numerator = common.numerator;
    stretch.denominator = common.denominator;
    stretch.to =
        checked_length(site, std::round(common.factor() * static_cast<double>(stretch.from)));
  }
}

void add_crops(const Site& site, std::vector<Stretch>& stretches) {
  const std::vector<double> ends = site.input(1).known_numbers();
  if (ends.size() != 2 * stretches.size() ||
      !std::ranges::all_of(ends, [](double end) { return std::isfinite(end); })) {
    site.refuse(codes::invalid_attribute, "needs a finite start and end for each axis in its roi");
  }
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    stretches[i].crop = {ends[i], ends[i + stretches.size()]};
  }
}

std::vector<Stretch> stretches_of(const Site& site) {
  const Shape shape = site.input().shape();
  const Indices axes = site.axes(site.list("axes", indices_below(shape.rank())), shape.rank());
  const auto sizes = filled_input(site, 3);
  if (sizes && filled_input(site, 2)) {
    site.refuse(codes::parent_count, "needs either scales or sizes, but has both");
  }
  const auto given = sizes ? sizes : filled_input(site, is_early_resize(site) ? 1 : 2);
  std::vector<double> amounts = given ? given->known_numbers() : std::vector<double>{};
  if (site.has("scales")) {
    amounts = numbers_of(site.reals("scales"));
  }
  if (amounts.size() != axes.size() || amounts.empty()) {
    site.refuse(codes::invalid_attribute, "needs a scale or a size for each of the axes ", axes);
  }
  std::vector<Stretch> stretches;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Index from = shape[axes[i]];
    // Scales are float32, and so is this product: 10 times 0.7 is 7, and not just under it.
    const double length =
        sizes ? amounts[i] : static_cast<float>(amounts[i]) * static_cast<float>(from);
    stretches.push_back({axes[i], from, checked_length(site, length), amounts[i],
                         sizes ? static_cast<double>(from) : 1});
    if (from == 0 && length > 0) {
      site.refuse(codes::shape_mismatch, "cannot stretch the empty axis ", axes[i], " of ", shape);
    }
  }
  const std::string policy =
      site.choice("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  if (sizes && policy != "stretch" && shape.element_count() > 0) {
    keep_aspect_ratio(site, stretches, policy == "not_smaller");
  }
  if (placing_of(site) == "tf_crop_and_resize") {
    add_crops(site, stretches);
  }
  return stretches;
}

/// Where each element of the result lies on the operand's axis.
std::vector<double> positions_of(const Site& site, const Stretch& stretch) {
  const std::string mode = placing_of(site);
  const auto from = static_cast<double>(stretch.from);
  const auto to = static_cast<double>(stretch.to);
  const auto position = [&](double place) {
    if (stretch.crop) {
      const auto [start, end] = *stretch.crop;
      const double share = start + ((end - start) * (to == 1 ? 0.5 : place / (to - 1)));
      // As in runtimes, float32 decides whether it is outside. How far does not matter.
      return static_cast<double>(static_cast<float>(std::clamp(share * (from - 1), -1.0, from)));
    }
    if (mode == "asymmetric") {
      return stretch.shrunk(place);
    }
    if (mode == "tf_half_pixel_for_nn") {
      return stretch.shrunk(place + 0.5);
    }
    if (to == 1 && (mode == "align_corners" || mode == "pytorch_half_pixel")) {
      return 0.0;
    }
    if (mode == "align_corners") {
      return place * (from - 1) / (to - 1);
    }
    const double offset = mode == "half_pixel_symmetric" ? (from - stretch.shrunk(to)) / 2 : 0;
    return offset + stretch.shrunk(place + 0.5) - 0.5;
  };
  std::vector<double> positions;
  positions.reserve(static_cast<std::size_t>(stretch.to));
  for (Index place = 0; place < stretch.to; ++place) {
    positions.push_back(position(static_cast<double>(place)));
  }
  return positions;
}

Value take_clamped(const Value& x, const Stretch& stretch, Indices sources) {
  for (Index& source : sources) {
    source = std::clamp<Index>(source, 0, stretch.from - 1);
  }
  return take(x, stretch.axis, integers(x.builder(), sources, {stretch.to}));
}

Value nearest(const Site& site, const Value& x, const Stretch& stretch) {
  std::string mode =
      site.choice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
  if (is_early_resize(site)) {
    mode = stretch.factor() < 1 ? "ceil" : "floor";
  }
  site.builder().spend_entries(stretch.to);
  const double nudge = mode.starts_with("round") ? 0.5 : 0;
  const bool goes_down = mode == "floor" || mode == "round_prefer_ceil";
  Indices sources;
  for (const double exact : positions_of(site, stretch)) {
    // In float32, a position that a rounded scale leaves just beside a tie falls on it.
    const double position = static_cast<float>(exact);
    sources.push_back(
        static_cast<Index>(goes_down ? std::floor(position + nudge) : std::ceil(position - nudge)));
  }
  return take_clamped(x, stretch, std::move(sources));
}

/// The weight of an element at this distance: a triangle, or Keys' cubic with the parameter `a`.
double weight_at(double distance, const std::optional<double>& a) {
  if (!a) {
    return std::max(1 - distance, 0.0);
  }
  if (distance <= 1) {
    return ((((*a + 2) * distance) - (*a + 3)) * distance * distance) + 1;
  }
  return distance < 2 ? *a * (((((distance - 5) * distance) + 8) * distance) - 4) : 0;
}

Value blend(const Site& site, const Value& x, const Stretch& stretch, bool is_cubic) {
  const auto cubic = is_cubic ? std::optional{site.real("cubic_coeff_a", -0.75F)} : std::nullopt;
  // Against aliasing, the filter widens as the axis shrinks.
  const double narrowing = site.flag("antialias") ? std::min(stretch.factor(), 1.0) : 1;
  const double half_width = std::ceil((is_cubic ? 2 : 1) / narrowing);
  if (half_width > 1024) {
    site.refuse(codes::limit_exceeded, "would blend more than 2,048 elements into each");
  }
  const auto reach = static_cast<Index>(half_width);
  site.builder().spend_entries(saturating_multiply(2 * reach, stretch.to));
  const bool excludes_outside = site.flag("exclude_outside");
  std::vector<Indices> sources(static_cast<std::size_t>(2 * reach));
  std::vector<std::vector<double>> weights(sources.size());
  for (const double position : positions_of(site, stretch)) {
    double total = 0;
    Index source = static_cast<Index>(std::floor(position)) - reach + 1;
    for (std::size_t tap = 0; tap < sources.size(); ++tap, ++source) {
      const bool is_left_out = excludes_outside && (source < 0 || source >= stretch.from);
      const double distance = std::abs(static_cast<double>(source) - position) * narrowing;
      sources[tap].push_back(source);
      weights[tap].push_back(is_left_out ? 0 : weight_at(distance, cubic));
      total += weights[tap].back();
    }
    for (std::vector<double>& of_tap : weights) {
      of_tap.back() /= total;
    }
  }
  std::optional<Value> result;
  for (std::size_t tap = 0; tap < sources.size(); ++tap) {
    const Value shares = numbers(x.builder(), x.element(), weights[tap], {stretch.to});
    const Value taken = take_clamped(x, stretch, sources[tap]);
    const Value term = taken * along(shares, stretch.axis, x.rank());
    result = result ? *result + term : term;
  }
  return *result;
}

/// Where a crop reaches outside the operand, the result is a stated value.
Value extrapolated(const Site& site, const Value& x, const Stretch& stretch) {
  const auto last = static_cast<double>(stretch.from - 1);
  const std::vector<double> flags = mapped(positions_of(site, stretch), [&](double position) {
    return position < 0 || position > last ? 1.0 : 0.0;
  });
  const Value is_outside = numbers(x.builder(), ElementType::boolean(), flags, {stretch.to});
  const Value mask = along(is_outside, stretch.axis, x.rank());
  return select(mask, x.number(site.real("extrapolation_value", 0)), x);
}

Results resize(const Site& site) {
  const std::string mode = site.choice("mode", {"nearest", "linear", "cubic"});
  const ElementType type = site.input().element();
  const bool blends_integers = mode != "nearest" && !type.is_float();
  Value x = blends_integers
                ? convert(site.input(), type.width() > 16 ? formats::float64 : formats::float32)
                : site.input();
  std::vector<Stretch> stretches = stretches_of(site);
  std::erase_if(stretches, [](const Stretch& stretch) {
    return stretch.factor() == 1 && (!stretch.crop || *stretch.crop == std::pair{0.0, 1.0});
  });
  for (const Stretch& stretch : stretches) {
    if (stretch.to == 0) {
      x = slice(x, stretch.axis, 0, 0);
    } else {
      x = mode == "nearest" ? nearest(site, x, stretch) : blend(site, x, stretch, mode == "cubic");
    }
  }
  for (const Stretch& stretch : stretches) {
    x = stretch.crop ? extrapolated(site, x, stretch) : x;
  }
  if (!blends_integers) {
    return x;
  }
  return beyond_plans({x}, [&](const Values& blended) {
    const Value whole = make("ulpscope.round_even", {blended[0]});
    const Value like = numbers(whole.builder(), type, {0}, {});
    const Value raised = maximum(whole, convert(like.lowest(), formats::float64));
    return convert(minimum(raised, convert(like.highest(), formats::float64)), type);
  });
}

}  // namespace

Rules resizing_rules() {
  return {
      {"Resize",
       resize,
       {4,
        {{"antialias", 18},
         {"axes", 18},
         {"coordinate_transformation_mode", 11},
         {"cubic_coeff_a", 11},
         {"exclude_outside", 11},
         {"extrapolation_value", 11},
         {"keep_aspect_ratio_policy", 18},
         {"mode"},
         {"nearest_mode", 11}}}},
      {"Upsample", resize, {2, {{"mode"}, {"scales", 7, 8}}}},
  };
}

}  // namespace ulpscope::onnx
