#include "codecs/onnx/protobuf.hpp"

#include "codecs/tensors/binary.hpp"

namespace ulpscope::onnx {
namespace {

constexpr std::string_view onnx_file = "the ONNX file";

[[noreturn]] void refuse_damaged() {
  fail(error(codes::damaged_file, onnx_file, " is damaged: it breaks the Protocol Buffers format")
           .with_fix("copy or download it again, in binary mode"));
}

std::string_view take(std::string_view& bytes, std::uint64_t size) {
  const std::string_view taken = bytes_at(bytes, 0, size, onnx_file);
  bytes.remove_prefix(taken.size());
  return taken;
}

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(take(bytes, 1)[0]);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) {
      return value;
    }
  }
  refuse_damaged();
}

/// Of the content that follows. Only a sized field has bytes that state it.
std::uint64_t take_size(std::string_view& bytes, WireType type) {
  switch (type) {
    case WireType::varint: {
      std::string_view rest = bytes;
      take_varint(rest);
      return bytes.size() - rest.size();
    }
    case WireType::eight_bytes:
      return 8;
    case WireType::sized:
      return take_varint(bytes);
    case WireType::four_bytes:
      return 4;
  }
  refuse_damaged();
}

void append_varint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) {
    bytes.push_back(static_cast<char>(value | 0x80));
  }
  bytes.push_back(static_cast<char>(value));
}

}  // namespace

Index WireField::integer() const {
  if (type != WireType::varint) {
    refuse_damaged();
  }
  std::string_view rest = content;
  return static_cast<Index>(take_varint(rest));
}

std::string_view WireField::bytes() const {
  if (type != WireType::sized) {
    refuse_damaged();
  }
  return content;
}

void WireField::append_integers(Indices& integers) const {
  for (std::string_view rest = type == WireType::varint ? content : bytes(); !rest.empty();) {
    integers.push_back(static_cast<Index>(take_varint(rest)));
  }
}

void WireField::append_integers(std::string& words, std::size_t size) const {
  for (std::string_view rest = type == WireType::varint ? content : bytes(); !rest.empty();) {
    append_little_endian(words, take_varint(rest), size);
  }
}

std::string_view WireField::words() const {
  if (type == WireType::varint) {
    refuse_damaged();
  }
  return content;
}

FieldHead take_head(std::string_view& bytes) {
  const std::uint64_t tag = take_varint(bytes);
  if (tag >> 3 == 0) {
    refuse_damaged();
  }
  const auto type = static_cast<WireType>(tag & 7);
  return {tag >> 3, type, take_size(bytes, type)};
}

void require_room(const FieldHead& head, std::uint64_t room) {
  if (head.size > room) {
    fail(cut_short(onnx_file));
  }
}

std::optional<WireField> MessageReader::next() {
  if (rest_.empty()) {
    return std::nullopt;
  }
  const FieldHead head = take_head(rest_);
  return WireField{head.number, head.type, take(rest_, head.size)};
}

std::optional<WireField> find_field(std::string_view message, std::uint64_t number) {
  std::optional<WireField> found;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    if (field->number == number) {
      found = field;
    }
  }
  return found;
}

std::string_view bytes_in(std::string_view message, std::uint64_t number) {
  const auto field = find_field(message, number);
  return field ? field->bytes() : "";
}

void append_field(std::string& message, const WireField& field) {
  append_varint(message, (field.number << 3) | static_cast<std::uint64_t>(field.type));
  if (field.type == WireType::sized) {
    append_varint(message, field.content.size());
  }
  message += field.content;
}

void append_integer(std::string& message, std::uint64_t number, Index value) {
  append_varint(message, number << 3);
  append_varint(message, static_cast<std::uint64_t>(value));
}

void append_head(std::string& message, std::uint64_t number, std::uint64_t size) {
  append_varint(message, (number << 3) | static_cast<std::uint64_t>(WireType::sized));
  append_varint(message, size);
}

void append_bytes(std::string& message, std::uint64_t number, std::string_view bytes) {
  append_field(message, {number, WireType::sized, bytes});
}

}  // namespace ulpscope::onnx
