#pragma once

// Numbers as they were written, before any plan has rounded them.

#include <optional>
#include <string_view>

#include "codecs/formula/graph.hpp"
#include "codecs/formula/variables.hpp"

namespace ulpscope::formula {

/// A scalar from which any narrower format rounds as it would from the decimal itself. No result
/// means that the text is no number.
std::optional<Tensor> exact_number(std::string_view decimal);

/// Of a number with or without a sign, or of a named one such as `pi`.
std::optional<Tensor> scalar_literal(const Expression& expression, const Variables& variables);
/// The same for lists of them too, and for a cast of either, whose elements `graph` counts.
std::optional<Tensor> literal(const Expression& expression, const Variables& variables,
                              Graph& graph);

/// In float64.
Tensor scalar_of(double value);
double nearest_double(const Tensor& scalar);

}  // namespace ulpscope::formula
