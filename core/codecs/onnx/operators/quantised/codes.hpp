#pragma once

// Numbers held as codes, which stand for (code - zero point) × scale. The reference knows a
// quantiser by the nodes that these make: see precision/integer_quantisers.hpp.

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

inline constexpr IntegerFormat uint8{false, 8};

struct Quantised {
  Value codes;
  Value scale;
  std::optional<Value> zero_point;
};

/// The inputs at these three places. A parameter of one element becomes a scalar.
Quantised quantised_input(const Site& site, std::size_t codes, std::size_t scale,
                          std::size_t zero_point);
/// The same where they follow one another.
Quantised quantised_input(const Site& site, std::size_t first);

/// The codes less the zero point, exactly: in int32, or in float32 if they are floats.
Value steps_of(const Value& codes, const std::optional<Value>& zero_point);
/// In float32. The parameters broadcast against the codes.
Value dequantised(const Quantised& x);

/// Rounds a count of steps, to nearest and ties to even, adds the zero point, and saturates.
Value codes_of(const Value& steps, const std::optional<Value>& zero_point, const ElementType& type);
/// To uint8, with the scale and zero point that span the tensor's own values and 0.
Quantised quantise_dynamically(const Value& x);

/// The integer sums of a product, and what 1 of them is worth in float32.
struct Sums {
  Value steps;
  Value scale;

  [[nodiscard]] Value real() const { return convert(steps, formats::float32) * scale; }
};

/// A vector of parameters has one for each row on the left, and for each column on the right.
Sums multiply_quantised(const Site& site, const Quantised& lhs, const Quantised& rhs);
/// To the scale and the zero point that are the inputs from this place on.
Value requantised(const Site& site, const Sums& sums, std::size_t place);
/// The sums of `QLinearConv`, whose first input is replaced by `codes`.
Sums convolve_quantised(const Site& site, const Value& codes);

/// Splits each uint8 into codes of 1, 2, 4 or 8 bits, along a new last axis.
Value split_bytes(const Value& bytes, int bits, bool is_low_first = true);
/// The first `count` such codes along the last axis.
Value unpacked(const Value& bytes, int bits, Index count);

Rules integer_product_rules();
Rules packing_rules();

}  // namespace ulpscope::onnx
