#pragma once

// The right classes, fitted to the outputs that they are of.

#include <map>
#include <optional>

#include "analysis/verdict/next_tokens.hpp"
#include "analysis/verdict/yardstick.hpp"

namespace ulpscope {

class Labels {
 public:
  Labels() = default;
  /// From class numbers, one-hot rows or rows of probabilities. It calls `fail` if they fit no
  /// output.
  Labels(const Tensor& labels, const Yardstick& yardstick);

  /// Takes the output for a causal language model's scores of these lines. Unless it has labels of
  /// another kind, each row's is the token that follows.
  void add_text(std::size_t output, TokenLines lines, const Yardstick& yardstick);

  // Padding is left out, and so are rows labelled -100, as PyTorch's losses leave them out.
  [[nodiscard]] std::optional<double> accuracy(std::size_t output,
                                               const SampleOutputs& outputs) const;
  /// The exponential of the mean cross-entropy. A NaN makes it infinite.
  [[nodiscard]] std::optional<double> perplexity(std::size_t output,
                                                 const SampleOutputs& outputs) const;
  [[nodiscard]] std::vector<NextTokens> next_tokens(std::size_t output,
                                                    const SampleOutputs& outputs) const;

 private:
  /// How an output gives its classes: as scores along an axis, as one score for each row that
  /// stands above or below a threshold, or else as class numbers.
  struct Reading {
    std::optional<Distributions> scores;
    std::optional<double> threshold;
    /// The right ones.
    Indices classes;

    [[nodiscard]] Indices classes_in(const Tensor& output) const;
  };

  std::map<std::size_t, Reading> by_output_;
  std::map<std::size_t, std::pair<TokenLines, Distributions>> texts_;
};

}  // namespace ulpscope
