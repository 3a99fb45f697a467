#pragma once

// How clear the choices behind an integer or bool output were.

#include <span>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

/// By output, and then by element: how far its scores were from choosing otherwise, as a share of
/// their usual spread. An output has none unless it is the place of a greatest or least float, or a
/// comparison of floats.
using Margins = std::vector<std::vector<double>>;
/// `witnesses` are the values that one run of the program gave the nodes of `find_witnesses`.
Margins find_margins(const Program& reference, std::span<const Tensor> witnesses);

/// The nodes whose values decide the margins, in rising order.
NodeIds find_witnesses(const Program& reference);

}  // namespace ulpscope
