#include "graph/attributes.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ulpscope {

void Attributes::set(std::string_view name, AttributeValue value) {
  const auto found = std::ranges::find(attributes_, name, &Attribute::name);
  if (found != attributes_.end()) {
    found->value = std::move(value);
  } else {
    attributes_.push_back({std::string{name}, std::move(value)});
  }
}

const AttributeValue* Attributes::find(std::string_view name) const {
  const auto found = std::ranges::find(attributes_, name, &Attribute::name);
  return found != attributes_.end() ? &found->value : nullptr;
}

const AttributeValue& Attributes::at(std::string_view name) const {
  const AttributeValue* const value = find(name);
  if (value == nullptr) {
    throw std::logic_error{"the attribute " + std::string{name} + " was read but never checked"};
  }
  return *value;
}

}  // namespace ulpscope
