#include "ops/quantising/quantisation.hpp"

#include <algorithm>

#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "support/text.hpp"

namespace ulpscope {

Index Quantisation::group_length() const {
  constexpr Index mx_length = 32;
  constexpr Index nvfp4_length = 16;
  if (scaling == Scaling::nvfp4) {
    return nvfp4_length;
  }
  return is_mx() ? mx_length : group_size;
}

int Quantisation::precision() const {
  if (element.is_float()) {
    return element.format().precision();
  }
  // A sign, and the room that the largest value needs, take about two of an integer's bits.
  return element.is_integer() ? std::max(element.width() - 2, 2) : 2;
}

std::optional<std::string> Quantisation::fault() const {
  const bool is_fixed = scaling == Scaling::fixed;
  if (is_fixed && !is_valid_scale(scale)) {
    return "a fixed scale is a positive decimal";
  }
  if ((scaling == Scaling::group) != (group_size > 0) || (has_tiles && group_length() == 0)) {
    return "groups and tiles need a size, and no other scale has one";
  }
  if (element == nf4() && (!is_dynamic() || scaling > Scaling::group)) {
    return "nf4 is scaled by tensor, channel, group or tile";
  }
  if (element.is_integer() && (scaling == Scaling::none || scaling == Scaling::nvfp4)) {
    return "integers need a scale: tensor, channel, group:N, tile:N or a number";
  }
  if (has_zero_point() && is_mx()) {
    return "an MX format has no zero point";
  }
  if (zero_point.has_value() != (has_zero_point() && is_fixed)) {
    return zero_point ? "zero_point= takes a number only beside a fixed scale: write it alone"
                      : "beside a fixed scale the zero point is fixed too, as in zero_point=3";
  }
  if (zero_point && *zero_point >= Index{1} << element.width()) {
    return text("a zero point of ", element.width(), " bits is from 0 to ",
                (1 << element.width()) - 1);
  }
  return std::nullopt;
}

bool is_valid_scale(std::string_view text) {
  const auto scale = parse_decimal(formats::float32, text, Rounding::nearest_even);
  return scale && formats::float32.is_finite(scale->word) &&
         scalar::to_double(formats::float32, scale->word) > 0;
}

}  // namespace ulpscope
