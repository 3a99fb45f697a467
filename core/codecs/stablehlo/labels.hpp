#pragma once

// What the exporter called things, from `loc(...)`.

#include <string>

#include "codecs/stablehlo/syntax.hpp"

namespace ulpscope::stablehlo {

/// The first name in a location, such as "jit(f)/dense/add", or else its "model.py:12". It is
/// empty if the location has neither, or cannot be read.
std::string label_of(std::string_view source, const syntax::Module& module, const Scanner& file);

/// What comes before the last part of an operation's label, within the function's name if that is
/// not the entry.
std::string scope_of(std::string_view label, std::string_view function);

}  // namespace ulpscope::stablehlo
