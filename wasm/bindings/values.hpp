#pragma once

// Plain JavaScript data, to and from the core's values. wasm/api/types.ts has the shapes.

#include <emscripten/val.h>

#include <concepts>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/diagnostic.hpp"
#include "number/flags.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope::bindings {

using emscripten::val;

inline val to_js(const val& value) { return value; }
inline val to_js(bool value) { return val{value}; }
inline val to_js(double value) { return val{value}; }
val to_js(std::string_view text);
inline val to_js(const char* text) { return to_js(std::string_view{text}); }
inline val to_js(const std::string& text) { return to_js(std::string_view{text}); }
val to_js(const NodeName& name);
val to_js(const Format& format);
val to_js(const ElementType& type);
val to_js(const Shape& shape);
val to_js(const Tensor& tensor);
val to_js(Flags flags);
val to_js(const Diagnostic& diagnostic);

template <std::integral Integer>
val to_js(Integer value) {
  return val{static_cast<double>(value)};
}

template <class Items, class Convert>
val array(const Items& items, Convert convert) {
  val result = val::array();
  for (const auto& item : items) {
    result.call<void>("push", to_js(convert(item)));
  }
  return result;
}

template <class Item>
val to_js(const std::vector<Item>& items) {
  return array(items, std::identity{});
}

template <class Item>
val to_js(const std::optional<Item>& item) {
  return item ? to_js(*item) : val::null();
}

/// A `Uint8Array`.
val bytes_to_js(std::string_view bytes);

/// Null for an empty text.
val text_or_null(const std::string& text);

struct Property {
  template <class Value>
  Property(const char* name, const Value& content) : key{name}, value{to_js(content)} {}

  const char* key;
  val value;
};

val object(std::initializer_list<Property> properties);

/// `{ok: true, ...}` with the properties that `convert` gives, or a refusal.
template <class Result, class Convert>
val outcome(const Outcome<Result>& result, Convert convert) {
  val answer = result ? convert(*result) : object({{"diagnostics", result.error()}});
  answer.set("ok", result.has_value());
  return answer;
}

// These throw `ArgumentError` on a value that is not what its type says.
std::string bytes_from_js(const val& array);
ElementType element_type_from_js(const val& dtype);
TensorType tensor_type_from_js(const val& dtype, const val& shape);
Tensor tensor_from_js(const val& tensor);

/// Ends work that a listener no longer wants.
struct Stopped {};

/// Gives `{value}`, or `{thrown, message}` for the library to throw. An exception that left the
/// module would leak, and so would the stack below it.
val guarded(const std::function<val()>& work);

/// A function to bind, under `guarded`.
template <auto Function>
constexpr auto exposed = []<class... Arguments>(val (*)(Arguments...)) {
  return +[](Arguments... arguments) { return guarded([&] { return Function(arguments...); }); };
}(Function);

}  // namespace ulpscope::bindings
