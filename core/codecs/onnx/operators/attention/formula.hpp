#pragma once

// The one formula of every scaled dot-product attention. Tensors have the axes [batch, head, token,
// feature], and scores [batch, head, query, key].

#include <functional>

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

/// From [batch, token, head × feature].
Value split_heads(const Site& site, const Value& x, Index heads);
Value join_heads(const Value& x);
/// Each head serves a run of neighbouring ones.
Value repeat_heads(const Site& site, const Value& x, Index heads);

/// Both broadcast against the scores.
struct Masks {
  /// A query sees a key only where all of these hold.
  Values conditions;
  std::optional<Value> bias;
  /// Whether a query may be left with no key. It then gets zeros.
  bool can_hide_all = false;
};

struct Attention {
  Value queries;
  Value keys;
  Value values;
  /// The default is 1 over the root of the count of features.
  std::optional<double> scale;
  std::function<Masks(const Value& scores)> masks;
  std::optional<ElementType> softmax_type;
  /// For each head, the score of one more key, whose value is 0.
  std::optional<Value> sinks;
};

struct Attended {
  Value result;
  Value scores;
  Value capped_scores;
  Value masked_scores;
  Value shares;
};

/// It reads the node's `softcap`.
Attended attend(const Site& site, const Attention& attention);

/// Turns pairs of the first features of each head. The cosines and sines of the angles have the
/// axes [batch, token, pair]. A pair are neighbours if interleaved, and otherwise a half apart.
Value rotate(const Site& site, const Value& x, const Value& cosines, const Value& sines,
             bool is_interleaved);

Rules linear_attention_rules();

}  // namespace ulpscope::onnx
