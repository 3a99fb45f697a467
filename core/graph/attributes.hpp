#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tensor/tensor.hpp"

namespace ulpscope {

struct Program;

/// A small program on scalars, such as the body of a reduction.
using Region = std::shared_ptr<const Program>;

/// The types of a call's operands, and last that of its result.
using Signature = std::vector<TensorType>;

using AttributeValue = std::variant<bool, Index, Indices, std::string, Tensor, Signature, Region>;

struct Attribute {
  std::string name;
  AttributeValue value;
};

/// The settings of one node. Its operator says which it has, and the checker holds it to that, so
/// shape rules and kernels read them without asking.
class Attributes {
 public:
  Attributes() = default;
  Attributes(std::initializer_list<Attribute> attributes) : attributes_{attributes} {}

  void set(std::string_view name, AttributeValue value);

  [[nodiscard]] const AttributeValue* find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }

  template <class Value>
  [[nodiscard]] const Value& get(std::string_view name) const {
    return std::get<Value>(at(name));
  }

  [[nodiscard]] auto begin() const { return attributes_.begin(); }
  [[nodiscard]] auto end() const { return attributes_.end(); }

 private:
  [[nodiscard]] const AttributeValue& at(std::string_view name) const;

  std::vector<Attribute> attributes_;
};

}  // namespace ulpscope
