#pragma once

// JSON as views into its own text. nlohmann/json judges the syntax, but its tree is not used: that
// would turn wide words into doubles, forget where each value stands, and take many times the
// memory of a file of weights.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/diagnostic.hpp"

namespace ulpscope {

/// One value of a document whose syntax is known to be right. The text must outlive it.
class Json {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  /// Goes through the items of an array, or the keys and values of an object by turns.
  class Iterator {
   public:
    using value_type = Json;
    using difference_type = std::ptrdiff_t;

    explicit Iterator(std::string_view inside) : rest_{inside} { ++*this; }

    Json operator*() const { return Json{current_}; }
    Iterator& operator++();
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return current_.empty(); }

   private:
    std::string_view current_;
    std::string_view rest_;
  };

  static constexpr int max_depth = 200;

  /// Calls `fail`, with a location, unless the text is one JSON value.
  static Json parse(std::string_view text, const TextIndex& index);

  [[nodiscard]] Kind kind() const;
  /// The value as it is written.
  [[nodiscard]] std::string_view text() const { return text_; }
  /// Of a string, with its escapes undone.
  [[nodiscard]] std::string string() const;

  [[nodiscard]] Iterator begin() const { return Iterator{text_.substr(1, text_.size() - 2)}; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  /// Of an array. It takes a pass through the text.
  [[nodiscard]] Index size() const { return std::ranges::distance(begin(), end()); }

 private:
  explicit Json(std::string_view text) : text_{text} {}

  std::string_view text_;
};

/// The members of an object. Of repeated keys the last counts, as in Python and JavaScript.
class JsonObject {
 public:
  explicit JsonObject(Json object);

  [[nodiscard]] Json json() const { return object_; }
  [[nodiscard]] std::optional<Json> find(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const { return find(key).has_value(); }
  [[nodiscard]] const std::vector<std::pair<std::string, Json>>& members() const {
    return members_;
  }

 private:
  Json object_;
  std::vector<std::pair<std::string, Json>> members_;
};

/// A string as JSON writes it.
std::string json_string(std::string_view text);

}  // namespace ulpscope
