// Resize, one axis at a time. Places and weights are constants, and only the blending is computed.

#include <algorithm>
#include <cmath>

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

struct Stretch {
  Index axis = 0;
  Index from = 0;
  Index to = 0;
  /// The factor is `numerator / denominator`, which stays exact where it comes of two sizes.
  double numerator = 1;
  double denominator = 1;

  [[nodiscard]] double factor() const { return numerator / denominator; }
  [[nodiscard]] double shrunk(double place) const { return place * denominator / numerator; }
};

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

std::vector<Stretch> stretches_of(const Site& site) {
  const Shape shape = site.input().shape();
  const Indices axes = site.axes(site.list("axes", indices_below(shape.rank())), shape.rank());
  const auto sizes = filled_input(site, 3);
  if (sizes && filled_input(site, 2)) {
    site.refuse(codes::parent_count, "needs either scales or sizes, but has both");
  }
  const auto given = sizes ? sizes : filled_input(site, site.opset() < 11 ? 1 : 2);
  const std::vector<double> amounts = given ? given->known_numbers() : std::vector<double>{};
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
  return stretches;
}

/// Where each element of the result lies on the operand's axis.
std::vector<double> positions_of(const Site& site, const Stretch& stretch) {
  const std::string mode =
      site.opset() < 11 ? "asymmetric"
                        : site.choice("coordinate_transformation_mode",
                                      {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel",
                                       "align_corners", "asymmetric", "tf_half_pixel_for_nn"});
  const auto from = static_cast<double>(stretch.from);
  const auto to = static_cast<double>(stretch.to);
  const auto position = [&](double place) {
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
  if (site.opset() < 11) {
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

Results resize(const Site& site) {
  const std::string mode = site.choice("mode", {"nearest", "linear", "cubic"});
  const ElementType type = site.input().element();
  if (mode != "nearest" && !type.is_float()) {
    site.refuse(codes::unsupported_type, "of ", type, " is supported with mode nearest only");
  }
  Value x = site.input();
  for (const Stretch& stretch : stretches_of(site)) {
    if (stretch.to == 0) {
      x = slice(x, stretch.axis, 0, 0);
    } else if (stretch.factor() != 1) {
      x = mode == "nearest" ? nearest(site, x, stretch) : blend(site, x, stretch, mode == "cubic");
    }
  }
  return x;
}

}  // namespace

Rules resizing_rules() { return {{"Resize", resize}}; }

}  // namespace ulpscope::onnx
