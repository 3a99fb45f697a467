#pragma once

#include <span>
#include <string_view>

#include "ops/operator.hpp"

namespace ulpscope {

/// Begins the kind of every operator that the artifact format lacks.
inline constexpr std::string_view extension_prefix = "ulpscope.";

/// Every operator, family by family.
std::span<const Operator> operators();

/// Null if there is no such kind.
const Operator* find_operator(std::string_view kind);

}  // namespace ulpscope
