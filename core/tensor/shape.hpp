#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tensor/element_type.hpp"

namespace ulpscope {

/// An extent, an axis or an index. It is 64 bits wide in WebAssembly too.
using Index = std::int64_t;
using Indices = std::vector<Index>;

/// These stop at ±2^62, far above any valid extent, so that no sum or product of them wraps.
inline constexpr Index saturated_index = Index{1} << 62;
Index saturating_add(Index lhs, Index rhs);
Index saturating_multiply(Index lhs, Index rhs);

/// 0, 1, ..., count - 1
Indices indices_below(Index count);

/// Extents, outermost first. A scalar has none.
class Shape {
 public:
  static constexpr Index max_rank = 64;
  /// The most that the non-zero extents may multiply to.
  static constexpr Index max_volume = Index{1} << 53;

  Shape() = default;
  Shape(std::initializer_list<Index> extents) : extents_{extents} {}
  explicit Shape(Indices extents) : extents_{std::move(extents)} {}

  [[nodiscard]] Index rank() const { return std::ssize(extents_); }
  [[nodiscard]] const Indices& extents() const { return extents_; }
  [[nodiscard]] Index operator[](Index axis) const {
    return extents_[static_cast<std::size_t>(axis)];
  }
  [[nodiscard]] Index back() const { return extents_.back(); }
  [[nodiscard]] auto begin() const { return extents_.begin(); }
  [[nodiscard]] auto end() const { return extents_.end(); }

  [[nodiscard]] Index element_count() const;
  [[nodiscard]] bool is_within_limits() const;

  /// The axes from `first` up to, but not including, `last`.
  [[nodiscard]] Shape between(Index first, Index last) const;
  [[nodiscard]] Shape before(Index axis) const { return between(0, axis); }
  [[nodiscard]] Shape from(Index axis) const { return between(axis, rank()); }
  /// The listed axes, in the order listed.
  [[nodiscard]] Shape at(const Indices& axes) const;
  [[nodiscard]] Shape with(Index axis, Index extent) const;

  /// The axes that are not listed, in rising order.
  [[nodiscard]] Indices other_axes(const Indices& axes) const;
  /// Whether each is an axis of this shape, and none is listed twice.
  [[nodiscard]] bool has_distinct_axes(const Indices& axes) const;

  /// The axes of one, then those of the other.
  friend Shape operator+(const Shape& lhs, const Shape& rhs);
  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  Indices extents_;
};

/// The shape that both stretch to under NumPy's rule, if there is one.
std::optional<Shape> broadcast_shapes(const Shape& lhs, const Shape& rhs);

struct TensorType {
  ElementType element;
  Shape shape;

  friend bool operator==(const TensorType&, const TensorType&) = default;
};

/// "[2, 3]"
std::string to_text(const Shape& shape);
/// "float32[2, 3]"
std::string to_text(const TensorType& type);

}  // namespace ulpscope
