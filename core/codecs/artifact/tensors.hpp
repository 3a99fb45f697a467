#pragma once

// Tensors as artifacts hold them: flat words, or nested decimals.

#include <string>

#include "codecs/json/field.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope::artifact {

/// A flat array with one word for each element.
Tensor read_words(const Field& field, const TensorType& type);

/// Arrays nested like the shape, or with `may_be_flat` one flat array. Each is rounded to
/// float64, and from there to the type.
Tensor read_decimals(const Field& field, const TensorType& type, bool may_be_flat = false);

/// `{"shape", "allowed"}`, as a bool tensor.
Tensor read_mask(const Field& field);

/// `{"dtype", "shape", "bits"}`
Tensor read_tensor(const Field& field);

// Each of these gives JSON text.
std::string write_words(const Tensor& tensor);
std::string write_mask(const Tensor& mask);
std::string write_tensor(const Tensor& tensor);

}  // namespace ulpscope::artifact
