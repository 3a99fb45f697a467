#pragma once

// How a product's operand is quantised: the type of its elements, and which values share a scale.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tensor/shape.hpp"

namespace ulpscope {

enum class Scaling : std::uint8_t {
  none,
  /// One given scale, as calibration leaves it.
  fixed,
  /// The values of the tensor, of each line along the summed axes, or of each group in such a line,
  /// just fill the range of the elements.
  tensor,
  channel,
  group,
  /// OCP Microscaling: a power of two for each 32 elements. Rounded up, it never clips.
  mx_down,
  mx_up,
  /// NVIDIA's recipe: an e4m3 scale for each 16 elements, under a float32 one for the tensor.
  nvfp4,
};

/// Indexed by `Scaling`.
inline constexpr std::array<std::string_view, 8> scaling_names{
    "none", "fixed", "tensor", "channel", "group", "mx_down", "mx_up", "nvfp4"};

/// QLoRA's 16 levels, at quantiles of the normal distribution.
inline ElementType nf4() { return ElementType::described("nf4"); }

struct Quantisation {
  static constexpr int least_integer_bits = 2;
  static constexpr int most_integer_bits = 16;

  /// A float format, `nf4()`, a signed integer, or an unsigned one, which has a zero point.
  ElementType element;
  Scaling scaling = Scaling::none;
  /// A positive decimal, for `Scaling::fixed`. A value is its element times this.
  std::string scale;
  /// Beside a fixed scale: the unsigned integer that stands for 0.
  std::optional<Index> zero_point;
  /// For `Scaling::group`.
  Index group_size = 0;
  /// Whether as many neighbouring lines as a group is long share its scale, which makes a square.
  bool has_tiles = false;
  /// Whether a float format gives its largest number for what lies beyond it, as integers and
  /// dynamic scales always do.
  bool saturates = false;

  /// Whether the scale follows the values, which then cannot overflow by much.
  [[nodiscard]] bool is_dynamic() const { return scaling > Scaling::fixed; }
  [[nodiscard]] bool is_mx() const {
    return scaling == Scaling::mx_down || scaling == Scaling::mx_up;
  }
  [[nodiscard]] bool has_zero_point() const {
    return element.is_integer() && !element.integer_format().is_signed;
  }
  /// Whether a line along the summed axes can be quantised without a look at the others.
  [[nodiscard]] bool is_by_line() const {
    return scaling != Scaling::tensor && scaling != Scaling::nvfp4 && !has_tiles;
  }
  /// Whether calibration can put one fixed scale in place of its own.
  [[nodiscard]] bool can_be_calibrated() const {
    return is_dynamic() && scaling <= Scaling::group && element != nf4();
  }

  /// How many elements along the last summed axis share a scale, or 0 if it has no groups.
  [[nodiscard]] Index group_length() const;
  /// The bits of precision that a typical value keeps.
  [[nodiscard]] int precision() const;
  /// Why its parts do not go together, in the words of a plan.
  [[nodiscard]] std::optional<std::string> fault() const;

  friend bool operator==(const Quantisation&, const Quantisation&) = default;
};

/// Whether the text is a decimal that float32 reads as a positive, finite number.
bool is_valid_scale(std::string_view text);

}  // namespace ulpscope
