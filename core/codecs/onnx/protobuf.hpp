#pragma once

// Protocol Buffers' wire format. Whatever breaks it is a `fail`.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tensor/shape.hpp"

namespace ulpscope::onnx {

enum class WireType : std::uint8_t { varint = 0, eight_bytes = 1, sized = 2, four_bytes = 5 };

struct WireField {
  std::uint64_t number = 0;
  WireType type = WireType::varint;
  /// The bytes of the value, without the length of a sized one.
  std::string_view content;

  [[nodiscard]] Index integer() const;
  /// Of a string or a message.
  [[nodiscard]] std::string_view bytes() const;

  // A repeated number may come packed or one to a field.
  void append_integers(Indices& integers) const;
  /// The same, but of each integer only the lowest `size` bytes.
  void append_integers(std::string& words, std::size_t size) const;
  /// Of floats or doubles.
  [[nodiscard]] std::string_view words() const;
};

/// What comes before a field's content, for a reader that does not have all of that at hand.
struct FieldHead {
  std::uint64_t number;
  WireType type;
  /// Of the content.
  std::uint64_t size;
};

/// So many bytes tell any head: a tag, and a varint.
inline constexpr std::uint64_t longest_head = 20;

FieldHead take_head(std::string_view& bytes);
/// Calls `fail` unless the content fits in what is left of its message.
void require_room(const FieldHead& head, std::uint64_t room);

/// Hands out the fields of one message, which refer to its bytes.
class MessageReader {
 public:
  explicit MessageReader(std::string_view message) : rest_{message} {}

  std::optional<WireField> next();

 private:
  std::string_view rest_;
};

/// Of a field that is repeated though it should not be, the last counts.
std::optional<WireField> find_field(std::string_view message, std::uint64_t number);
/// Empty if the message lacks the field.
std::string_view bytes_in(std::string_view message, std::uint64_t number);

void append_field(std::string& message, const WireField& field);
void append_integer(std::string& message, std::uint64_t number, Index value);
/// Appends a string or a message.
void append_bytes(std::string& message, std::uint64_t number, std::string_view bytes);
/// What comes before so many bytes of one, for a writer that does not have them at hand.
void append_head(std::string& message, std::uint64_t number, std::uint64_t size);

}  // namespace ulpscope::onnx
