#include "tensor/shape.hpp"

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace ulpscope {
namespace {

Index saturate(__int128 value) {
  return static_cast<Index>(std::clamp<__int128>(value, -saturated_index, saturated_index));
}

}  // namespace

Index saturating_add(Index lhs, Index rhs) { return saturate(static_cast<__int128>(lhs) + rhs); }

Index saturating_multiply(Index lhs, Index rhs) {
  // WebAssembly has no wide product, and nearly all extents are small.
  const bool are_small = std::in_range<std::int32_t>(lhs) && std::in_range<std::int32_t>(rhs);
  return are_small ? lhs * rhs : saturate(static_cast<__int128>(lhs) * rhs);
}

Indices indices_below(Index count) {
  Indices indices(static_cast<std::size_t>(count));
  std::iota(indices.begin(), indices.end(), Index{0});
  return indices;
}

Index Shape::element_count() const {
  return std::accumulate(begin(), end(), Index{1}, saturating_multiply);
}

bool Shape::is_within_limits() const {
  Index volume = 1;
  for (const Index extent : extents_) {
    volume = saturating_multiply(volume, std::max<Index>(extent, 1));
  }
  return rank() <= max_rank && volume <= max_volume;
}

Shape Shape::between(Index first, Index last) const {
  return Shape{Indices(begin() + static_cast<std::ptrdiff_t>(first),
                       begin() + static_cast<std::ptrdiff_t>(last))};
}

Shape Shape::at(const Indices& axes) const {
  Indices extents;
  for (const Index axis : axes) {
    extents.push_back((*this)[axis]);
  }
  return Shape{std::move(extents)};
}

Shape Shape::with(Index axis, Index extent) const {
  Shape changed = *this;
  changed.extents_[static_cast<std::size_t>(axis)] = extent;
  return changed;
}

Indices Shape::other_axes(const Indices& axes) const {
  Indices others = indices_below(rank());
  std::erase_if(others, [&](Index axis) { return std::ranges::contains(axes, axis); });
  return others;
}

bool Shape::has_distinct_axes(const Indices& axes) const {
  return std::ssize(other_axes(axes)) + std::ssize(axes) == rank();
}

Shape operator+(const Shape& lhs, const Shape& rhs) {
  Shape joined = lhs;
  joined.extents_.insert(joined.extents_.end(), rhs.begin(), rhs.end());
  return joined;
}

std::optional<Shape> broadcast_shapes(const Shape& lhs, const Shape& rhs) {
  if (lhs.rank() < rhs.rank()) {
    return broadcast_shapes(rhs, lhs);
  }
  Indices extents = lhs.extents();
  const Index lead = lhs.rank() - rhs.rank();
  for (Index axis = 0; axis < rhs.rank(); ++axis) {
    Index& extent = extents[lead + axis];
    if (extent == 1) {
      extent = rhs[axis];
    } else if (rhs[axis] != 1 && rhs[axis] != extent) {
      return std::nullopt;
    }
  }
  return Shape{std::move(extents)};
}

std::string to_text(const Shape& shape) { return to_text(shape.extents()); }

std::string to_text(const TensorType& type) { return text(type.element, type.shape); }

}  // namespace ulpscope
