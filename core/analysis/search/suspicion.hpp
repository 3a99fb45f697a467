#pragma once

// Guesses from a run's statistics. They choose where a search looks first, and decide nothing.

#include <span>
#include <vector>

#include "analysis/inquiry.hpp"

namespace ulpscope {

/// By origin: the share of the outputs' error that it seems to have made.
std::vector<double> apparent_shares(const Inquiry& inquiry);

/// Splits ranges of candidates so that the likely ones are reached in few steps, and any other in
/// two more than halving would take.
class Splitter {
 public:
  /// By candidate, and not negative.
  explicit Splitter(std::span<const double> suspicions);

  /// A place after `first` and before `last`, which are at least two apart.
  [[nodiscard]] std::size_t middle(std::size_t first, std::size_t last) const;

 private:
  /// The weight of the candidates before each place.
  std::vector<double> before_;
};

}  // namespace ulpscope
