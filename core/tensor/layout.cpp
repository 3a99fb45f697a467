#include "tensor/layout.hpp"

#include <algorithm>
#include <utility>

#include "tensor/limits.hpp"

namespace ulpscope {

Layout Layout::row_major(Shape shape) {
  Indices strides(shape.extents().size(), 1);
  for (Index axis = shape.rank() - 1; axis > 0; --axis) {
    strides[axis - 1] = saturating_multiply(strides[axis], shape[axis]);
  }
  return {std::move(shape), std::move(strides), 0};
}

Layout Layout::between(Index first, Index last) const {
  return {shape.between(first, last), Shape{strides}.between(first, last).extents(), 0};
}

Layout Layout::merged() const {
  if (shape.element_count() <= 1) {
    return {Shape{shape.element_count()}, {1}, offset};
  }
  Indices extents;
  Indices steps;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == 1) {
      continue;
    }
    if (!steps.empty() && steps.back() == strides[axis] * shape[axis]) {
      extents.back() = saturating_multiply(extents.back(), shape[axis]);
      steps.back() = strides[axis];
    } else {
      extents.push_back(shape[axis]);
      steps.push_back(strides[axis]);
    }
  }
  return {Shape{std::move(extents)}, std::move(steps), offset};
}

Layout::Span Layout::span() const {
  Span span{offset, 1};
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    const Index reach = (shape[axis] - 1) * strides[axis];
    span.first += std::min<Index>(reach, 0);
    span.count += std::max(reach, -reach);
  }
  return span;
}

Index Layout::position(Index index) const {
  Index place = offset;
  for (Index axis = shape.rank() - 1; axis >= 0 && index != 0; --axis) {
    place += index % shape[axis] * strides[axis];
    index /= shape[axis];
  }
  return place;
}

std::vector<std::ptrdiff_t> Layout::positions() const {
  std::vector<std::ptrdiff_t> places(storable_count(shape, sizeof(std::ptrdiff_t)));
  Walk walk{*this};
  for (std::size_t done = 0; done < places.size();) {
    const Walk::Run run = walk.next(places.size() - done);
    for (std::size_t i = 0; i < run.count; ++i) {
      places[done++] = run.position + (static_cast<std::ptrdiff_t>(i) * run.stride);
    }
  }
  return places;
}

Walk::Walk(const Layout& layout)
    : layout_{layout.merged()}, index_(layout_.strides.size(), 0), position_{layout.offset} {}

Walk::Run Walk::next(std::size_t most) {
  Index axis = layout_.shape.rank() - 1;
  const Index count = std::min(static_cast<Index>(most), layout_.shape[axis] - index_[axis]);
  const Run run{static_cast<std::ptrdiff_t>(position_),
                static_cast<std::ptrdiff_t>(layout_.strides[axis]),
                static_cast<std::size_t>(count)};
  index_[axis] += count;
  position_ += count * layout_.strides[axis];
  for (; axis > 0 && index_[axis] == layout_.shape[axis]; --axis) {
    position_ += layout_.strides[axis - 1] - (index_[axis] * layout_.strides[axis]);
    index_[axis] = 0;
    ++index_[axis - 1];
  }
  return run;
}

}  // namespace ulpscope
