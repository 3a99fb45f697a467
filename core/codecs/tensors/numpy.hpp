#pragma once

// NumPy's .npy and .npz.

#include <string>
#include <string_view>
#include <vector>

#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

inline constexpr std::string_view npy_mark = "\x93NUMPY";

NamedTensor read_npy(std::string_view bytes);

/// In the order of the archive, which is that of the arguments of `np.savez`.
TensorFile read_npz(std::string_view bytes);

/// The element types that NumPy has, narrowest first.
std::vector<ElementType> numpy_types();

/// The tensor has one of `numpy_types`.
std::string write_npy(const Tensor& tensor);

}  // namespace ulpscope
