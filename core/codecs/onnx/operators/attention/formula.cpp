#include "codecs/onnx/operators/attention/formula.hpp"

#include <cmath>

namespace ulpscope::onnx {
namespace {

Value capped(const Site& site, const Value& scores) {
  const double cap = site.real("softcap", 0);
  if (cap == 0) {
    return scores;
  }
  if (std::isnan(cap) || cap < 0) {
    site.refuse(codes::invalid_field, "needs a softcap of 0 or more");
  }
  const Value limit = scores.number(cap);
  return make("tanh", {scores / limit}) * limit;
}

Value conjunction(const Values& conditions) {
  Value all = conditions[0];
  for (std::size_t i = 1; i < conditions.size(); ++i) {
    all = elementwise("ulpscope.and", {all, conditions[i]});
  }
  return all;
}

struct Masked {
  Value scores;
  /// For each query, whether it sees any key. It is absent where all are sure to.
  std::optional<Value> sees_any;
};

Masked masked(Value scores, Masks masks) {
  auto& [conditions, bias, can_hide_all] = masks;
  if (bias) {
    scores = scores + broadcast(*bias, scores.shape());
  }
  if (!conditions.empty()) {
    scores = select(broadcast(conjunction(conditions), scores.shape()), scores, scores.lowest());
  }
  if (!can_hide_all) {
    return {scores};
  }
  // The masks decide this, and not the scores, so that an overflow of those still shows.
  if (bias) {
    conditions.push_back(compare(*bias, "NE", bias->lowest()));
  }
  const Value is_seen = conjunction(conditions);
  return {scores, greatest(is_seen, {is_seen.rank() - 1})};
}

Value softmax_of_keys(const Attention& attention, const Value& scores) {
  const Shape shape = scores.shape();
  Value all = convert(scores, attention.softmax_type.value_or(scores.element()));
  if (attention.sinks) {
    all = concatenate({all, broadcast(along(*attention.sinks, 1, 4), shape.with(3, 1))}, 3);
  }
  const Value shares = make("softmax", {all}, {{"axis", Index{3}}});
  return convert(slice(shares, 3, 0, shape[3]), scores.element());
}

/// A query that sees no key gets zeros. Its scores are replaced too, so that no flag is raised.
Value shares_of(const Attention& attention, const Masked& rows) {
  if (!rows.sees_any) {
    return softmax_of_keys(attention, rows.scores);
  }
  const Value zero = rows.scores.number(0);
  const Value shares = softmax_of_keys(attention, select(*rows.sees_any, rows.scores, zero));
  return select(*rows.sees_any, shares, zero);
}

}  // namespace

Value split_heads(const Site& site, const Value& x, Index heads) {
  const Shape shape = x.shape();
  if (heads <= 0 || shape[2] % heads != 0) {
    site.refuse(codes::shape_mismatch, "cannot split ", counted(shape[2], "feature"), " into ",
                counted(heads, "head"));
  }
  return permute(reshape(x, {shape[0], shape[1], heads, shape[2] / heads}), {0, 2, 1, 3});
}

Value join_heads(const Value& x) {
  const Shape shape = x.shape();
  return reshape(permute(x, {0, 2, 1, 3}), {shape[0], shape[2], shape[1] * shape[3]});
}

Value repeat_heads(const Site& site, const Value& x, Index heads) {
  const Shape shape = x.shape();
  if (shape[1] == heads) {
    return x;
  }
  if (shape[1] == 0 || heads % shape[1] != 0) {
    site.refuse(codes::shape_mismatch, "cannot share ", counted(shape[1], "head"),
                " of keys among ", heads, " of queries");
  }
  const auto runs_of = [&](Index length) {
    return shape.before(2) + Shape{length} + shape.from(2);
  };
  return reshape(broadcast(reshape(x, runs_of(1)), runs_of(heads / shape[1])),
                 shape.with(1, heads));
}

Attended attend(const Site& site, const Attention& attention) {
  const Value& queries = attention.queries;
  const Index heads = queries.shape()[1];

  // ONNX gives each side the root of the scale, so that the product overflows later.
  const double scale =
      attention.scale.value_or(1 / std::sqrt(static_cast<double>(queries.shape()[3])));
  const Value root = queries.number(std::sqrt(scale));
  const Value scaled_queries = queries * root;
  const Value scaled_keys = permute(repeat_heads(site, attention.keys * root, heads), {0, 1, 3, 2});

  const Value scores = make("matmul", {scaled_queries, scaled_keys});
  const Value capped_scores = capped(site, scores);
  const Masked rows = masked(capped_scores, attention.masks(capped_scores));
  const Value shares = shares_of(attention, rows);
  const Value factors = convert(shares, attention.values.element());
  const Value result = make("matmul", {factors, repeat_heads(site, attention.values, heads)});
  return {convert(result, queries.element()), scores, capped_scores, rows.scores, shares};
}

Value rotate(const Site& site, const Value& x, const Value& cosines, const Value& sines,
             bool is_interleaved) {
  const Shape heads = x.shape().before(3);
  const Index features = x.shape()[3];
  const Shape angles = cosines.shape();
  if (angles.rank() != 3 || sines.shape() != angles || 2 * angles[2] > features) {
    site.refuse(codes::shape_mismatch, "cannot rotate heads of ", counted(features, "feature"),
                " with cosines of the shape ", angles, " and sines of the shape ", sines.shape());
  }
  const Index pairs = angles[2];
  const Index pair_axis = is_interleaved ? 4 : 3;
  const Shape half = is_interleaved ? Shape{pairs, 1} : Shape{1, pairs};
  const auto for_all_heads = [&](const Value& table) {
    return broadcast(reshape(table, Shape{angles[0], 1, angles[1]} + half), heads + half);
  };
  const Value cosine = for_all_heads(cosines);
  const Value sine = for_all_heads(sines);
  const Value paired = reshape(slice(x, 3, 0, 2 * pairs), (heads + half).with(pair_axis, 2));
  const Value first = slice(paired, pair_axis, 0, 1);
  const Value second = slice(paired, pair_axis, 1, 1);
  const Values halves{(cosine * first) - (sine * second), (sine * first) + (cosine * second)};
  const Value turned = reshape(concatenate(halves, pair_axis), heads + Shape{2 * pairs});
  const Index rest = features - (2 * pairs);
  return rest == 0 ? turned : concatenate({turned, slice(x, 3, 2 * pairs, rest)}, 3);
}

}  // namespace ulpscope::onnx
