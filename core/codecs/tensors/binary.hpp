#pragma once

// What the readers and writers of binary files share.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "graph/diagnostic.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// The refusal of a file that ends before it should. `what` is such as "the .npy file".
Diagnostic cut_short(std::string_view what);

/// A part of a file. Offsets are 64 bits wide because files state them so, whatever their size.
std::string_view bytes_at(std::string_view bytes, std::uint64_t offset, std::uint64_t size,
                          std::string_view what);

/// Of up to eight bytes.
std::uint64_t little_endian(std::string_view bytes);
void append_little_endian(std::string& bytes, std::uint64_t value, std::size_t size);

/// Calls `fail` on a negative extent, and on a tensor past the limits.
void require_storable(const TensorType& type);

/// The bits that one word takes in a file.
int stored_width(const ElementType& type);
/// The bytes that a tensor takes in a file.
Index stored_size(const TensorType& type);

/// Calls `fail` on a shape that cannot be, and unless its words take just so many bytes.
void require_byte_count(const TensorType& type, std::uint64_t count);

/// From little-endian words in row-major order. It calls `fail` unless there are just enough.
/// Words of two or four bits are packed, lowest first.
Tensor tensor_from_bytes(const TensorType& type, std::string_view bytes);

std::string bytes_of(const Tensor& tensor);

}  // namespace ulpscope
