#pragma once

// Putting JSON text together from parts that are JSON text already. A tree would not do, because
// no number type of nlohmann/json holds a wide word.

#include <string>
#include <string_view>

#include "codecs/json/json.hpp"

namespace ulpscope {

/// An object on one line, with its keys in the order added.
class ObjectWriter {
 public:
  ObjectWriter& add(std::string_view key, std::string_view json) {
    members_.append(members_.empty() ? "" : ", ")
        .append(json_string(key))
        .append(": ")
        .append(json);
    return *this;
  }

  ObjectWriter& add_string(std::string_view key, std::string_view value) {
    return add(key, json_string(value));
  }

  [[nodiscard]] std::string finish() const { return "{" + members_ + "}"; }

 private:
  std::string members_;
};

inline std::string json_boolean(bool value) { return value ? "true" : "false"; }

/// An array on one line, of what `write` makes of each item.
template <class Items, class Write>
std::string json_array(const Items& items, Write write) {
  std::string array = "[";
  for (const auto& item : items) {
    array.append(array.size() > 1 ? ", " : "").append(write(item));
  }
  return array + "]";
}

/// The same with an item to a line, for a key of the outermost object.
template <class Items, class Write>
std::string json_array_in_lines(const Items& items, Write write) {
  std::string array = "[";
  for (const auto& item : items) {
    array.append(array.size() > 1 ? ",\n    " : "\n    ").append(write(item));
  }
  return array.append(array.size() > 1 ? "\n  ]" : "]");
}

}  // namespace ulpscope
