#pragma once

// Reading JSON values as what they should be. Anything else is a `fail`, located at the value.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/json/json.hpp"
#include "number/word.hpp"

namespace ulpscope {

class Record;

/// A value, and the key under which it stands.
class Field {
 public:
  Field(Json json, std::string_view key, const TextIndex& index)
      : json_{json}, key_{key.substr(0, longest_key)}, index_{&index} {}

  [[nodiscard]] Json json() const { return json_; }
  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] bool is(Json::Kind kind) const { return json_.kind() == kind; }
  [[nodiscard]] Location location() const { return index_->locate(json_.text()); }
  /// A part of this value, under the same key.
  [[nodiscard]] Field part(Json json) const { return {json, key_, *index_}; }

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string string() const;
  [[nodiscard]] Record record() const;
  /// For arrays that may be long: iterate it, and wrap each item with `part`.
  [[nodiscard]] Json array() const;
  [[nodiscard]] std::vector<Field> items() const;

  // A whole number may be written 3, 3.0 or 3e0.

  /// From 0 to 2^53.
  [[nodiscard]] Index natural() const;
  /// Any natural. Huge ones come back as `saturated_index`.
  [[nodiscard]] Index saturating_natural() const;
  /// Any natural, modulo 2^64.
  [[nodiscard]] std::uint64_t wrapping_natural() const;
  /// From -2^53 to 2^53.
  [[nodiscard]] Index integer() const;
  /// An array of what `read` reads.
  [[nodiscard]] Indices list(Index (Field::*read)() const = &Field::natural) const;
  [[nodiscard]] Shape shape() const;
  /// A natural, or a string such as "0x3f80", below 2^width.
  [[nodiscard]] Word word(int width) const;
  /// The word of the float64 nearest to a number.
  [[nodiscard]] Word float64() const;

  /// `wanted` is a phrase such as "an array".
  [[noreturn]] void refuse(std::string_view wanted, Code code = codes::invalid_field) const;
  /// Fails with this diagnostic, located here.
  [[noreturn]] void refuse(Diagnostic diagnostic) const;

 private:
  /// Each item has a copy of the key, and a message shows less of it than this.
  static constexpr std::size_t longest_key = 80;

  [[nodiscard]] std::string natural_digits() const;

  Json json_;
  std::string key_;
  const TextIndex* index_;
};

/// An object, whose fields are found by key.
class Record {
 public:
  Record(Json object, const TextIndex& index) : object_{object}, index_{&index} {}

  [[nodiscard]] bool has(std::string_view key) const { return object_.has(key); }
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  /// The same, but `null` counts as absent.
  [[nodiscard]] std::optional<Field> find_set(std::string_view key) const;
  /// A field that must be there.
  [[nodiscard]] Field operator[](std::string_view key) const;

  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] Location location() const { return index_->locate(object_.json().text()); }

 private:
  JsonObject object_;
  const TextIndex* index_;
};

}  // namespace ulpscope
