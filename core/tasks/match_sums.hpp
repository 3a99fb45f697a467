#pragma once

// Which devices and orders of summing give the outputs that a user observed.

#include <string>
#include <vector>

#include "tasks/compare.hpp"

namespace ulpscope {

struct SumCandidate {
  Plan plan;
  /// Such as "H100, promoted every 128" or "pairwise sums".
  std::string sums;
};

/// Candidates that the observed outputs cannot tell apart.
struct SumMatch {
  std::vector<SumCandidate> candidates;
  /// How many values are the observed ones.
  Index equal = 0;
  double distance = 0;
};

struct SumMatches {
  /// The best first. There are none if no plan comes near the observed outputs.
  std::vector<SumMatch> matches;
  /// Of the observed values.
  Index count = 0;
  Index tried = 0;
};

/// Such as "H100 or B200". A device that matches with several formats is named once.
std::string names_of(const SumMatch& match);

/// A sentence on the best match.
std::string describe(const SumMatches& found);

/// Starts from the plans of the request, and from the file's own types with the operands of
/// products in each format of a device. Those that come nearest are tried in every order, and on
/// every device that has their formats.
Outcome<SumMatches> match_sums(Study& study, const CompareRequest& request);

}  // namespace ulpscope
