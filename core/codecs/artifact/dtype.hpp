#pragma once

// Element types as artifacts spell them.

#include <string>

#include "codecs/json/field.hpp"
#include "tensor/element_type.hpp"

namespace ulpscope::artifact {

ElementType read_dtype(const Field& field);

/// JSON text: a name where the type has one, and otherwise a descriptor.
std::string write_dtype(const ElementType& type);

/// The parts of a dotted name, or of one written as an array, each as JSON text. It is not empty.
std::vector<std::string> read_name_parts(const Field& field);

}  // namespace ulpscope::artifact
