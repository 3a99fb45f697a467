#pragma once

// Arrays under NumPy's rules, which ONNX and formulas both follow. Each function adds nodes to a
// program, so that a lowering reads like its operator's definition. Anything unsound is a `fail`.

#include <string_view>
#include <vector>

#include "engine/builder.hpp"

namespace ulpscope::arrays {

inline constexpr IntegerFormat int32{true, 32};
inline constexpr IntegerFormat int64{true, 64};

/// The most entries of a list whose values lowering reads, such as the extents of a shape.
inline constexpr Index max_list_length = Index{1} << 16;

/// A node of the program that is being built.
class Value {
 public:
  Value(Builder& builder, NodeId id);

  [[nodiscard]] Builder& builder() const { return *builder_; }
  [[nodiscard]] NodeId id() const { return id_; }
  [[nodiscard]] Shape shape() const { return builder_->shape_of(id_); }
  [[nodiscard]] Index rank() const { return shape().rank(); }
  [[nodiscard]] ElementType element() const { return builder_->element_of(id_); }

  // The value at the declared types. Where that awaits an argument, it fails with `awaits_inputs`.
  [[nodiscard]] Tensor known() const;
  [[nodiscard]] Indices known_integers() const;
  [[nodiscard]] std::vector<double> known_numbers() const;

  /// A scalar of this value's element type.
  [[nodiscard]] Value number(double value) const;
  /// The same for the least or greatest word: an infinity, or the end of an integer's range.
  [[nodiscard]] Value lowest() const;
  [[nodiscard]] Value highest() const;

 private:
  Builder* builder_;
  NodeId id_;
};

using Values = std::vector<Value>;

/// In row-major order, each rounded to float64.
std::vector<double> numbers_of(const Tensor& tensor);

Value constant_of(Builder& builder, Tensor value);
Value integers(Builder& builder, const Indices& values, const Shape& shape);
/// Where the type does not hold them exactly they are stored wide and converted, so that a plan
/// which computes in a wider format sees them unrounded.
Value numbers(Builder& builder, const ElementType& type, const std::vector<double>& values,
              const Shape& shape);
/// The int64 index of each element along one axis.
Value iota(Builder& builder, const Shape& shape, Index axis);

/// A node that does not broadcast. It has the first operand's element type, unless one is given.
Value make(std::string_view kind, const Values& operands, Attributes attributes = {},
           std::optional<ElementType> element = std::nullopt);
Value elementwise(std::string_view kind, const Values& operands, Attributes attributes = {},
                  std::optional<ElementType> element = std::nullopt);

inline Value operator+(const Value& x, const Value& y) { return elementwise("add", {x, y}); }
inline Value operator-(const Value& x, const Value& y) { return elementwise("sub", {x, y}); }
inline Value operator*(const Value& x, const Value& y) { return elementwise("mul_elem", {x, y}); }
inline Value operator/(const Value& x, const Value& y) {
  return elementwise("ulpscope.divide", {x, y});
}
inline Value maximum(const Value& x, const Value& y) { return elementwise("max_elem", {x, y}); }
inline Value minimum(const Value& x, const Value& y) { return elementwise("min_elem", {x, y}); }
inline Value square_root(const Value& x) { return make("ulpscope.sqrt", {x}); }
Value clamp(const Value& x, double low, double high);

/// `direction` is "EQ", "NE", "LT", "LE", "GT" or "GE".
Value compare(const Value& x, std::string_view direction, const Value& y);
Value select(const Value& mask, const Value& if_true, const Value& if_false);
Value convert(const Value& x, const ElementType& type);
/// What would leave a float format's range becomes its largest number.
Value convert_saturating(const Value& x, const ElementType& type);

Value reshape(const Value& x, const Shape& shape);
Value broadcast(const Value& x, const Shape& shape);
Value permute(const Value& x, const Indices& order);
Value slice(const Value& x, Index axis, Index start, Index length);
Value reverse(const Value& x, Index axis);
Value concatenate(const Values& pieces, Index axis);
Value pad(const Value& x, const Indices& low, const Indices& high, const Value& fill);
/// Replaces one axis by the axes of `indices`, none of which is negative.
Value take(const Value& x, Index axis, const Value& indices);
/// A vector, shaped to lie along one axis of a tensor of this rank.
Value along(const Value& vector, Index axis, Index rank);

// These keep each axis that they reduce, with extent 1.
Value reduce(const Value& x, const Indices& axes, std::string_view combiner, const Value& initial);
Value sum(const Value& x, const Indices& axes);
Value mean(const Value& x, const Indices& axes);
Value greatest(const Value& x, const Indices& axes);
Value least(const Value& x, const Indices& axes);

/// `first`, `first` + 1, ..., `end` - 1
Indices axes_from(Index first, Index end);

}  // namespace ulpscope::arrays
