#include "analysis/doubles.hpp"

#include "number/cast.hpp"
#include "ops/formulas.hpp"
#include "precision/widening.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

std::optional<lanes::Codec<double>> codec_for(const ElementType& type) {
  const bool is_decoded =
      type.is_float() && type != formats::float64 && lanes::holds<double>(type.format());
  return is_decoded ? std::optional{lanes::Codec<double>{type.format()}} : std::nullopt;
}

}  // namespace

DoubleReader::DoubleReader(const Tensor& tensor)
    : codec_{codec_for(tensor.element_type())},
      tensor_{codec_ ? tensor : as_doubles(tensor)},
      words_{tensor_} {}

std::span<const double> DoubleReader::next(std::size_t count) {
  const std::byte* const words = words_.next(count);
  if (!codec_) {
    return {reinterpret_cast<const double*>(words), count};
  }
  codec_->decode(words, count, values_.data());
  return {values_.data(), count};
}

bool reaches_ends(const Tensor& tensor) {
  const Format& format = tensor.element_type().format();
  if (!fits_doubles(format)) {
    return true;
  }
  const double end = scalar::to_double(format, format.largest());
  lanes::Mask<double> found{};
  const auto search = [&](std::span<const double> run) {
    lanes::Mask<double> in_run = lanes::magnitude(lanes::splat(run.back())) == end;
    for (std::size_t i = 0; i + 1 < run.size(); i += lanes::lane_count<double>) {
      in_run |= lanes::magnitude(lanes::load(&run[i])) == end;
    }
    found |= in_run;
  };
  for_each_run(search, without_repeats(tensor));
  return lanes::any(found);
}

Tensor with_ends_of(const Tensor& tensor, const Tensor& reference) {
  const ElementType& own = tensor.element_type();
  const ElementType& wide = reference.element_type();
  if (!own.is_float() || !wide.is_float() || own == wide || !reaches_ends(tensor)) {
    return reference;
  }
  Arithmetic arithmetic;
  const auto is_end = [&](const Tensor& x, const Format& format, bool negative) {
    const Tensor end = Tensor::scalar(format, format.largest(negative));
    return arithmetic.compare(x, Comparison::equal, arithmetic.cast(end, x.element_type()));
  };
  Tensor matched = reference;
  for (const bool negative : {false, true}) {
    const Tensor is_own_end = is_end(tensor, own.format(), negative);
    if (!contains(without_repeats(is_own_end), true)) {
      continue;
    }
    // A reference has the ends of float32, unless the file is in float64.
    for (const Format& format : {formats::float32, formats::float64}) {
      if (wide.format().holds(format)) {
        const Tensor at_own_end = select(is_own_end, arithmetic.cast(tensor, wide), matched);
        matched = select(is_end(reference, format, negative), at_own_end, matched);
      }
    }
  }
  return matched;
}

bool fits_doubles(const ElementType& type) {
  return !type.is_float() || formats::float64.holds(type.format());
}

Tensor as_doubles(const Tensor& tensor) {
  const RoundingRule to_odd{.choice = RoundingRule::Choice::odd};
  Arithmetic arithmetic{
      ArithmeticSettings{fits_doubles(tensor.element_type()) ? RoundingRule{} : to_odd}};
  return ops::in_type(arithmetic, tensor, formats::float64);
}

Tensor difference(const Tensor& tensor, const Tensor& reference) {
  Format format = formats::float64;
  for (const ElementType& type : {tensor.element_type(), reference.element_type()}) {
    format = type.is_float() ? wider(format, type.format()) : format;
  }
  Arithmetic arithmetic;
  const Tensor minuend = ops::in_type(arithmetic, tensor, format);
  return arithmetic.subtract(minuend, ops::in_type(arithmetic, reference, format));
}

}  // namespace ulpscope
