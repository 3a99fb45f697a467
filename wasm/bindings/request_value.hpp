#pragma once

#include <limits>

#include "host_files.hpp"
#include "tasks/requests.hpp"
#include "values.hpp"

namespace ulpscope::bindings {

/// A `HostValue`: any request of wasm/api/core.d.ts, or a part of one.
class Value {
 public:
  explicit Value(val value) : value_{std::move(value)} {}

  Value operator[](const char* key) const { return is_set() ? Value{value_[key]} : *this; }
  [[nodiscard]] bool is_set() const { return !value_.isUndefined(); }
  [[nodiscard]] std::vector<Value> items() const {
    const std::vector<val> list =
        is_set() ? emscripten::vecFromJSArray<val>(value_) : std::vector<val>{};
    return mapped(list, [](const val& item) { return Value{item}; });
  }

  [[nodiscard]] bool flag() const { return value_.isTrue(); }
  [[nodiscard]] double number() const {
    return value_.isNumber() ? value_.as<double>() : std::numeric_limits<double>::quiet_NaN();
  }
  [[nodiscard]] std::string string() const { return value_.as<std::string>(); }
  [[nodiscard]] Tensor tensor() const { return tensor_from_js(value_); }
  [[nodiscard]] File file() const { return file_from_js(value_); }

  /// The library's listeners never throw: they give false instead.
  [[nodiscard]] bool tell(const results::Tree& news) const {
    return value_(to_js(news)).as<bool>();
  }
  [[nodiscard]] NewFile create(const std::string& name, std::uint64_t size) const {
    return new_file_from_js(value_(name, static_cast<double>(size)));
  }

 private:
  val value_;
};

}  // namespace ulpscope::bindings
