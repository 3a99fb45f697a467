#pragma once

// How clear the choices behind an integer or bool output were.

#include <optional>
#include <span>
#include <vector>

#include "analysis/verdict/scores.hpp"
#include "graph/program.hpp"

namespace ulpscope {

/// Of one output in one run. It is empty unless the output is the place of a greatest or least
/// float, or a comparison of floats.
struct Margins {
  /// By element: how far apart the two sides of its comparison were, or else its row of `scores`.
  std::vector<double> by_element;
  std::optional<Rows> scores;
  /// The usual gap, or the usual spread of a row.
  double usual = 0;

  /// How far the reference's scores were from giving `found` in place of `wanted`, as a share of
  /// what is usual. It is infinite where that is not known.
  [[nodiscard]] double between(std::size_t element, double wanted, double found) const;
};

/// By output.
/// `witnesses` are the values that one run of the program gave the nodes of `find_witnesses`.
std::vector<Margins> find_margins(const Program& reference, std::span<const Tensor> witnesses);

/// The nodes whose values decide the margins, in rising order.
NodeIds find_witnesses(const Program& reference);

}  // namespace ulpscope
