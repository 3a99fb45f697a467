#include "ops/box.hpp"

#include <algorithm>

#include "support/lists.hpp"
#include "support/text.hpp"
#include "tensor/views.hpp"

namespace ulpscope {

Box whole_box(const Shape& shape) {
  return mapped(shape, [](Index extent) { return Interval{0, extent}; });
}

Box box_around(const Shape& shape, Interval elements) {
  Box box;
  Index stride = shape.element_count();
  bool is_one_index = true;
  for (const Index extent : shape) {
    stride /= extent;
    const Index first = elements.start / stride % extent;
    const Index last = (elements.end() - 1) / stride % extent;
    box.push_back(is_one_index ? Interval{first, last - first + 1} : Interval{0, extent});
    is_one_index &= first == last;
  }
  return box;
}

Interval elements_across(const Shape& shape, const Box& box) {
  Index first = 0;
  Index last = 0;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    first = (first * shape[axis]) + box[axis].start;
    last = (last * shape[axis]) + box[axis].end() - 1;
  }
  return {first, last - first + 1};
}

Box hull(const Box& lhs, const Box& rhs) {
  Box both;
  for (std::size_t axis = 0; axis < lhs.size(); ++axis) {
    const Index start = std::min(lhs[axis].start, rhs[axis].start);
    both.push_back({start, std::max(lhs[axis].end(), rhs[axis].end()) - start});
  }
  return both;
}

Shape shape_of(const Box& box) { return Shape{mapped(box, &Interval::count)}; }

Tensor crop(Tensor tensor, const Box& box) {
  for (Index axis = 0; axis < std::ssize(box); ++axis) {
    tensor = slice(tensor, axis, box[axis].start, box[axis].count);
  }
  return tensor;
}

std::string to_text(const Box& box, const Shape& shape) {
  std::vector<std::string> axes;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    const Interval& interval = box[axis];
    if (interval.count == 1) {
      axes.push_back(text(interval.start));
    } else {
      axes.push_back(interval.count == shape[axis] ? ":"
                                                   : text(interval.start, ":", interval.end()));
    }
  }
  return text(axes);
}

}  // namespace ulpscope
