#pragma once

// Putting messages together.

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulpscope {

inline std::string to_text(std::string_view text) { return std::string{text}; }

template <std::integral Integer>
std::string to_text(Integer value) {
  return std::to_string(value);
}

inline std::string to_text(char character) { return {character}; }

/// "[2, 3]"
template <class Item>
std::string to_text(const std::vector<Item>& items) {
  std::string list;
  for (const char* separator = ""; const Item& item : items) {
    list += separator + to_text(item);
    separator = ", ";
  }
  return "[" + list + "]";
}

/// Refers to whatever has a `to_text`. With a list of these, thousands of messages share one
/// function, where a function for each was a fifth of the module.
class TextPart {
 public:
  explicit TextPart(const char* literal);

  template <class Part>
  explicit TextPart(const Part& part)
      : part_{&part}, spell_{[](const void* any) -> std::string {
          return to_text(*static_cast<const Part*>(any));
        }} {}

  [[nodiscard]] std::string spelled() const { return spell_(part_); }

 private:
  const void* part_;
  std::string (*spell_)(const void*);
};

std::string join(std::initializer_list<TextPart> parts);

/// Joins whatever has a `to_text`.
template <class... Parts>
std::string text(const Parts&... parts) {
  return join({TextPart{parts}...});
}

/// "1 parent", "2 parents"
std::string counted(std::int64_t count, std::string_view noun);
std::string counted(std::int64_t count, std::string_view singular, std::string_view plural);

/// "a, b and c". Past `most` items, the rest are counted.
std::string listed(const std::vector<std::string>& items, std::string_view conjunction,
                   std::size_t most = SIZE_MAX);

/// Text from a file, in quotes and cut short if it is long.
std::string in_quotes(std::string_view text);

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace ulpscope
