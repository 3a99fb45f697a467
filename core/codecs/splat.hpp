#pragma once

#include "tensor/pieces.hpp"
#include "tensor/views.hpp"

namespace ulpscope {

/// Whether all the elements are one word, however they are stored.
inline bool is_splat(const Tensor& tensor) {
  // This spares nearly every weight from being read.
  const Index count = tensor.element_count();
  if (count == 0 || tensor.at(count / 2) != tensor.at(0)) {
    return count == 0;
  }
  bool is_alike = true;
  for_each_piece({without_repeats(tensor)}, [&](std::span<const Tensor> pieces) {
    is_alike = is_alike &&
               pieces[0] == Tensor::splat(tensor.element_type(), pieces[0].shape(), tensor.at(0));
  });
  return is_alike;
}

}  // namespace ulpscope
