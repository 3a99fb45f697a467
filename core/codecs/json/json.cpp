#include "codecs/json/json.hpp"

#include <algorithm>
#include <ranges>

namespace ulpscope {
namespace {

bool is_separator(char character) {
  return character <= ' ' || character == ',' || character == ':';
}

/// Of the string that `text` begins with, quotes included.
std::size_t string_length(std::string_view text) {
  std::size_t length = 1;
  while (text[length] != '"') {
    length += text[length] == '\\' ? 2 : 1;
  }
  return length + 1;
}

/// Of the value that `text` begins with.
std::size_t value_length(std::string_view text) {
  if (text[0] == '"') {
    return string_length(text);
  }
  if (text[0] != '[' && text[0] != '{') {
    return std::ranges::find_if(text, is_separator) - text.begin();
  }
  std::size_t length = 1;
  for (int depth = 1; depth > 0;) {
    const char character = text[length];
    length += character == '"' ? string_length(text.substr(length)) : 1;
    depth += static_cast<int>(character == '[' || character == '{');
    depth -= static_cast<int>(character == ']' || character == '}');
  }
  return length;
}

}  // namespace

Json::Iterator& Json::Iterator::operator++() {
  rest_.remove_prefix(std::ranges::find_if_not(rest_, is_separator) - rest_.begin());
  current_ = rest_.substr(0, rest_.empty() ? 0 : value_length(rest_));
  rest_.remove_prefix(current_.size());
  return *this;
}

Json::Kind Json::kind() const {
  switch (text_[0]) {
    case 'n':
      return Kind::null;
    case 't':
    case 'f':
      return Kind::boolean;
    case '"':
      return Kind::string;
    case '[':
      return Kind::array;
    case '{':
      return Kind::object;
    default:
      return Kind::number;
  }
}

JsonObject::JsonObject(Json object) : object_{object} {
  for (auto item = object.begin(); item != Json::end(); ++item) {
    std::string key = (*item).string();
    members_.emplace_back(std::move(key), *++item);
  }
}

std::optional<Json> JsonObject::find(std::string_view key) const {
  for (const auto& [name, value] : members_ | std::views::reverse) {
    if (name == key) {
      return value;
    }
  }
  return std::nullopt;
}

}  // namespace ulpscope
