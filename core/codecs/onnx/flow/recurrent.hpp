#pragma once

// For operators that are an LSTM but for how they multiply.

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

struct RecurrentWeights {
  /// Takes rows along the last axis, and gives all the gates of each.
  using Product = std::function<Value(const Value&)>;

  Index hidden_size;
  // Each is called once for a direction, and prepares its weights outside the iterations.
  /// Its product is given the inputs of all steps at once, as [step, batch, feature].
  std::function<Product(Index direction)> for_inputs;
  /// Its product is given each state in turn, as [1, batch, hidden].
  std::function<Product(Index direction)> for_state;
};

/// The site has the attributes and the first eight inputs of LSTM. W and R are not looked at.
Results lstm_with(const Site& site, const RecurrentWeights& weights);

}  // namespace ulpscope::onnx
