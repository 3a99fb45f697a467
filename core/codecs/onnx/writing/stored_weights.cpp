#include "codecs/onnx/writing/stored_weights.hpp"

#include <algorithm>
#include <bit>

#include "ops/quantising/in_pieces.hpp"
#include "ops/quantising/quantised.hpp"
#include "support/lists.hpp"
#include "tensor/movement.hpp"
#include "tensor/pieces.hpp"
#include "tensor/views.hpp"

namespace ulpscope::onnx {
namespace {

/// Makes the codes, and keeps the scales and zero points from then until they are asked for.
class WeightQuantiser {
 public:
  WeightQuantiser(LazyWeight weight, Quantisation quantisation, Indices axes)
      : weight_{std::move(weight)},
        quantisation_{std::move(quantisation)},
        axes_{std::move(axes)},
        code_type_{code_type(quantisation_.element)} {}

  void pour_codes(const PieceSink& sink) {
    const Tensor x = weight_.make();
    const Index leading = has_many_pieces(x) ? storage_order(x)[0] : 0;
    const Index extent = x.shape()[leading];
    const Index length = has_many_pieces(x) ? length_of_piece(x, leading) : extent;
    const auto whole = length < extent ? shared_spread(x, leading) : std::nullopt;
    const bool has_one_set = whole || !quantisation_.is_dynamic();
    std::vector<Tensor> held_codes;
    std::vector<Tensor> scales;
    std::vector<Tensor> zero_points;
    for (Index start = 0; start < extent; start += length) {
      const Tensor piece = slice(x, leading, start, std::min(length, extent - start)).loaded();
      Arithmetic arithmetic;
      const ops::Quantised parts = ops::to_elements(arithmetic, piece, quantisation_, axes_, whole);
      const Tensor codes = arithmetic.cast(parts.elements, code_type_);
      held_codes.push_back(parts.grouping ? parts.grouping->join(codes) : codes);
      // The pieces of a transposed weight are not runs of the file, and wait for one another.
      if (leading == 0) {
        sink(std::exchange(held_codes, {})[0]);
      }
      if (parts.scales && (start == 0 || !has_one_set)) {
        scales.push_back(laid_out(parts, parts.scales->scales, formats::float32));
        if (const auto& zeros = parts.scales->zero_points) {
          zero_points.push_back(laid_out(parts, *zeros, code_type_));
        }
      }
    }
    if (const auto codes = end_to_end(held_codes, leading)) {
      sink(*codes);
    }
    scales_ = end_to_end(scales, leading);
    zero_points_ = end_to_end(zero_points, leading);
  }

  Tensor take_scales() { return take(scales_); }
  Tensor take_zero_points() { return take(zero_points_); }

 private:
  Tensor take(std::optional<Tensor>& part) {
    if (!part) {
      pour_codes([](const Tensor&) {});
    }
    return *std::exchange(part, std::nullopt);
  }

  /// No piece splits a group or a tile.
  [[nodiscard]] Index length_of_piece(const Tensor& x, Index leading) const {
    const Index multiple = std::max<Index>(quantisation_.group_length(), 1);
    const bool splits_groups = quantisation_.has_tiles || axes_.back() == leading;
    const Index length = piece_length(x, leading);
    return splits_groups ? std::max(length / multiple * multiple, multiple) : length;
  }

  [[nodiscard]] std::optional<ops::Spread> shared_spread(const Tensor& x, Index leading) const {
    const Indices moved = mapped(
        axes_, [&](Index axis) { return axis == leading ? 0 : axis + Index{axis < leading}; });
    const auto moved_back = [&](const Tensor& ends) { return move_axis(ends, 0, leading); };
    return ops::spread_across_rows(Arithmetic{}, move_axis(x, leading, 0), quantisation_, moved)
        .transform([&](const ops::Spread& spread) {
          return ops::Spread{moved_back(spread.high), spread.low.transform(moved_back)};
        });
  }

  /// With its groups counted along the axis that they were cut from.
  [[nodiscard]] Tensor laid_out(const ops::Quantised& parts, const Tensor& parameters,
                                const ElementType& type) const {
    Tensor typed = Arithmetic{}.cast(parameters, type);
    if (!parts.grouping) {
      return typed;
    }
    const Shape groups = typed.shape().before(typed.rank() - 1);
    return move_axis(reshape(typed, groups), groups.rank() - 1, axes_.back());
  }

  static std::optional<Tensor> end_to_end(const std::vector<Tensor>& pieces, Index axis) {
    if (pieces.empty()) {
      return std::nullopt;
    }
    return pieces.size() == 1 ? pieces[0] : concatenate(pieces, axis);
  }

  LazyWeight weight_;
  Quantisation quantisation_;
  Indices axes_;
  ElementType code_type_;
  std::optional<Tensor> scales_;
  std::optional<Tensor> zero_points_;
};

/// Sets the attributes, and gives the shape of the scales.
Shape lay_out_scales(StoredWeight& stored, const Quantisation& quantisation, const Indices& axes) {
  const Shape& shape = stored.codes.type.shape;
  const Indices others = shape.other_axes(axes);
  const Index extent = shape[axes.back()];
  const Index length = quantisation.group_length();
  const bool is_by_channel = quantisation.scaling == Scaling::channel;
  if (length == 0 && (!is_by_channel || shape.at(others).element_count() == 1)) {
    return {};
  }
  if (is_by_channel && others.size() == 1) {
    stored.axis = others[0];
    return {shape[others[0]]};
  }
  // A stack of matrices has one block in each line.
  stored.axis = axes.back();
  stored.block_size = is_by_channel ? extent : std::min(length, extent);
  return shape.with(axes.back(), (extent + stored.block_size - 1) / stored.block_size);
}

}  // namespace

ElementType code_type(const ElementType& element) {
  if (!element.is_integer()) {
    return element;
  }
  const auto width = static_cast<int>(std::bit_ceil(static_cast<unsigned>(element.width())));
  return IntegerFormat{element.integer_format().is_signed, width};
}

StoredWeight stored_weight(const LazyWeight& weight, const Quantisation& quantisation,
                           const Indices& axes) {
  const auto quantiser = std::make_shared<WeightQuantiser>(weight, quantisation, axes);
  const ElementType type = code_type(quantisation.element);
  StoredWeight stored{
      {{type, weight.shape}, [=](const PieceSink& sink) { quantiser->pour_codes(sink); }}};
  if (quantisation.scaling == Scaling::none) {
    return stored;
  }
  const Shape shape = lay_out_scales(stored, quantisation, axes);
  stored.scales = {{formats::float32, shape},
                   [=](const PieceSink& sink) { sink(quantiser->take_scales()); }};
  if (quantisation.has_zero_point()) {
    stored.zero_points = {{type, shape},
                          [=](const PieceSink& sink) { sink(quantiser->take_zero_points()); }};
  }
  return stored;
}

}  // namespace ulpscope::onnx
