#include "codecs/onnx/powers_of_two.hpp"

#include <cmath>

namespace ulpscope::onnx {

Tensor powers_of_two(const Tensor& exponents) {
  TensorBuffer buffer{float8e8m0, exponents.shape()};
  ElementReader elements{exponents};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    // The fraction bit makes the least power a subnormal number, and the last byte a NaN.
    const std::uint64_t exponent = elements.next_word().low();
    buffer.set(i, Word{(exponent << 1) | (exponent == 0 || exponent == 255 ? 1U : 0U)});
  }
  return std::move(buffer).finish();
}

/// The reference passes through `reduce_precision`, and then none of the corrections applies.
Value cast_to_power_of_two(const Site& site) {
  const Value size = make("abs", {convert(site.input(), formats::float64)});
  const Value x = clamp(size, std::ldexp(1, -127), std::ldexp(1, 127));
  const Value near =
      make("ulpscope.reduce_precision", {x},
           {{"exponent_bits", Index{formats::float64.exponent_bits}}, {"mantissa_bits", Index{0}}});
  const std::string mode = site.choice("round_mode", {"up", "down", "nearest"});
  const bool goes_down = mode == "down";
  // To nearest, a tie goes up, and not to the even exponent.
  const Value is_off = mode == "nearest" ? compare(x, "EQ", near * x.number(1.5))
                                         : compare(x, goes_down ? "LT" : "GT", near);
  const Value power = select(is_off, near * x.number(goes_down ? 0.5 : 2), near);
  // A NaN is no power either, and with no fraction it became an infinity.
  const Value has_power = compare(site.flag("saturate", true) ? x : size, "EQ", x);
  return convert(select(has_power, power, x.number(std::nan(""))), float8e8m0);
}

}  // namespace ulpscope::onnx
