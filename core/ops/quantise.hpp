#pragma once

// Quantising a product's operand: scale it, round it to a small format, and scale it back.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "ops/operator.hpp"

namespace ulpscope {

enum class Scaling : std::uint8_t {
  none,
  /// One given scale, as calibration leaves it.
  fixed,
  /// The largest magnitude of the tensor, or of each line along the summed axes, becomes the
  /// largest number of the format.
  tensor,
  channel,
  /// OCP Microscaling: a power of two for each 32 elements. Rounded up, it never clips.
  mx_down,
  mx_up,
  /// NVIDIA's recipe: an e4m3 scale for each 16 elements, under a float32 one for the tensor.
  nvfp4,
};

/// Indexed by `Scaling`.
inline constexpr std::array<std::string_view, 7> scaling_names{
    "none", "fixed", "tensor", "channel", "mx_down", "mx_up", "nvfp4"};

struct Quantisation {
  Format element;
  Scaling scaling = Scaling::none;
  /// A positive decimal, for `Scaling::fixed`. A value is its element times this.
  std::string scale;

  /// Whether the scale follows the values, which then cannot overflow by much.
  [[nodiscard]] bool is_dynamic() const { return scaling > Scaling::fixed; }

  friend bool operator==(const Quantisation&, const Quantisation&) = default;
};

namespace ops {

inline constexpr std::string_view quantise_kind = "ulpscope.quantize";

/// Sees the values once they are scaled, and the elements that they round to.
using ElementObserver = std::function<void(const Tensor& scaled, const Tensor& elements)>;

/// The result has the type of `x`. `axes` are those that the product sums over, and blocks lie
/// along the last of them.
Tensor quantise(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                const Indices& axes, const ElementObserver& observer = {});

/// Of a node that does the same.
Attributes quantise_attributes(const Quantisation& quantisation, const Indices& axes);
Quantisation quantisation_of(const Node& node);

/// Whether the text is a decimal that float32 reads as a positive, finite number.
bool is_valid_scale(std::string_view text);

}  // namespace ops
}  // namespace ulpscope
