#pragma once

// Where the elements of a tensor lie in its storage.

#include <cstddef>
#include <vector>

#include "tensor/shape.hpp"

namespace ulpscope {

/// Element [i, j, ...] is word number offset + i × strides[0] + j × strides[1] + ... of the
/// storage. A stride of 0 repeats an element, which is how splats and broadcasts stay small.
struct Layout {
  Shape shape;
  Indices strides;
  Index offset = 0;

  static Layout row_major(Shape shape);

  /// The axes from `first` up to `last` alone, with no offset.
  [[nodiscard]] Layout between(Index first, Index last) const;

  /// The same elements in the same order on as few axes as can be, and on at least one.
  [[nodiscard]] Layout merged() const;

  /// The run of storage from the lowest place to the highest. There must be an element.
  struct Span {
    Index first;
    Index count;
  };
  [[nodiscard]] Span span() const;

  /// The place in storage of the element with this row-major index.
  [[nodiscard]] Index position(Index index) const;

  /// The places of all the elements, in row-major order.
  [[nodiscard]] std::vector<std::ptrdiff_t> positions() const;
};

/// Goes through a layout in row-major order, by runs of evenly spaced elements.
class Walk {
 public:
  struct Run {
    std::ptrdiff_t position;
    std::ptrdiff_t stride;
    std::size_t count;
  };

  explicit Walk(const Layout& layout);

  /// The next run, of at most `most` elements. The caller knows when the elements are used up.
  Run next(std::size_t most);

 private:
  Layout layout_;
  Indices index_;
  Index position_;
};

}  // namespace ulpscope
