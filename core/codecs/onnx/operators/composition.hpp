#pragma once

// What the rules of fused operators are made of.

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

FileAttribute integer_attribute(Index value);
FileAttribute list_attribute(Indices values);
FileAttribute real_attribute(double value);

/// The first result of a standard operator in its newest opset, as steps of this node.
Value standard(const Site& site, std::string_view op_type, std::vector<std::optional<Value>> inputs,
               FileAttributes attributes = {});

/// In float32, if it is a narrower float. Fused kernels compute in that, and round only a result.
Value widened(const Value& x);

/// As `take`, but an index that is negative or too large stops the run.
Value look_up(const Value& table, Index axis, const Value& indices);

/// The indices as int64. One outside the range from 0 to `count` - 1 stops the run.
Value checked_indices(const Value& indices, Index count);

/// An input that must have this shape.
Value input_of_shape(const Site& site, std::size_t place, const Shape& shape);

/// An attribute from 1 to 2^31.
Index positive_attribute(const Site& site, std::string_view name, std::optional<Index> usual = {});

/// A string attribute whose values are open. It is empty where there is none.
std::string text_attribute(const Site& site, std::string_view name);

/// With the attributes that every convolution has.
Schema convolution_schema(std::size_t most_inputs, std::vector<KnownAttribute> more = {});

/// The number of blocks that cover an extent.
inline Index blocks_in(Index extent, Index block) { return (extent + block - 1) / block; }

/// Zeros are added at the end of the last axis, until it has this extent.
Value padded_to(const Value& x, Index extent);

}  // namespace ulpscope::onnx
