#include "codecs/tensors/binary.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "engine/node_rules.hpp"
#include "tensor/limits.hpp"

namespace ulpscope {
namespace {

void require_possible(const Shape& shape) {
  check_shape_limits(shape);
  if (std::ranges::any_of(shape, [](Index extent) { return extent < 0; })) {
    fail(error(codes::damaged_file, "the shape ", shape, " has a negative dimension"));
  }
}

}  // namespace

Diagnostic cut_short(std::string_view what) {
  return error(codes::damaged_file, what, " ends before it is complete")
      .with_fix("the file was probably cut short: copy or download it again");
}

std::string_view bytes_at(std::string_view bytes, std::uint64_t offset, std::uint64_t size,
                          std::string_view what) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    fail(cut_short(what));
  }
  return bytes.substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes | std::views::reverse) {
    value = (value << 8) | static_cast<unsigned char>(byte);
  }
  return value;
}

void append_little_endian(std::string& bytes, std::uint64_t value, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i, value >>= 8) {
    bytes.push_back(static_cast<char>(value & 0xff));
  }
}

void require_storable(const TensorType& type) {
  require_possible(type.shape);
  if (!is_storable(type.shape, type.element.word_size())) {
    fail(error(codes::limit_exceeded, "a tensor of type ", type,
               " is too large: the limits are 2^28 elements and 1 GiB"));
  }
}

int stored_width(const ElementType& type) { return type.is_bool() ? 8 : type.width(); }

Index stored_size(const TensorType& type) {
  return ((type.shape.element_count() * stored_width(type.element)) + 7) / 8;
}

void require_byte_count(const TensorType& type, std::uint64_t count) {
  require_possible(type.shape);
  if (const Index wanted = stored_size(type); std::cmp_not_equal(wanted, count)) {
    fail(error(codes::damaged_file, "a tensor of type ", type, " takes ", counted(wanted, "byte"),
               ", but the file holds ", count)
             .with_fix(std::cmp_greater(wanted, count) ? cut_short("").fix : ""));
  }
}

Tensor tensor_from_bytes(const TensorType& type, std::string_view bytes) {
  require_storable(type);
  require_byte_count(type, bytes.size());
  const int width = stored_width(type.element);
  TensorBuffer buffer{type.element, type.shape};
  if (type.element.is_bool()) {
    std::ranges::transform(bytes, buffer.data(),
                           [](char byte) { return static_cast<std::byte>(byte != 0); });
  } else if (width < 8) {
    const std::size_t per_byte = 8 / width;
    for (std::size_t i = 0; i < buffer.size(); ++i) {
      const auto packed = static_cast<std::byte>(bytes[i / per_byte]);
      buffer.data()[i] = (packed >> (i % per_byte * width)) & ~(std::byte{0xff} << width);
    }
  } else if (!bytes.empty()) {
    std::memcpy(buffer.data(), bytes.data(), bytes.size());
  }
  return std::move(buffer).finish();
}

std::string bytes_of(const Tensor& tensor) {
  const Tensor dense = tensor.dense();
  return {std::from_range, dense.bytes() | std::views::transform(std::to_integer<char>)};
}

}  // namespace ulpscope
