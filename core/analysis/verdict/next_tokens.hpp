#pragma once

// A causal language model's scores at each position are of the token that follows it, so its own
// input says what is right.

#include <vector>

#include "analysis/verdict/row_measures.hpp"

namespace ulpscope {

/// What the model was given, line after line through all the runs.
struct TokenLines {
  /// Of each line.
  Index length = 0;
  Indices ids;
  /// False for padding.
  std::vector<bool> is_own;
};

struct TokenChoice {
  Index token;
  double probability;
};

/// How the model would go on with one line.
struct NextTokens {
  Index sample;
  /// The last few tokens of the line.
  Indices context;
  /// The likeliest first. There are none if a score is NaN.
  std::vector<TokenChoice> choices;
};

/// For the first few lines. The runs have a row for each token, or one for the last of each line.
std::vector<NextTokens> find_next_tokens(const TokenLines& lines, const Distributions& reading,
                                         std::span<const Tensor> runs);

/// A masked language model has the same shapes, but mostly gives each token back. The runs have a
/// row for each token, along their last axis.
bool repeats_its_input(const TokenLines& lines, std::span<const Tensor> runs);

}  // namespace ulpscope
