// Scaled dot-product attention. Tensors have the axes [batch, head, token, feature].

#include <cmath>

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

/// An operand with three axes has its heads side by side on the last.
Value by_heads(const Site& site, std::size_t place, std::string_view heads_attribute) {
  const Value x = site.input_of_rank(place, 3, 4);
  const Shape shape = x.shape();
  if (x.rank() == 4) {
    if (const Index stated = site.integer(heads_attribute, 0); stated != 0 && stated != shape[1]) {
      site.refuse(codes::shape_mismatch, "has ", heads_attribute, " ", stated, ", but its input ",
                  "number ", place + 1, " has ", counted(shape[1], "head"));
    }
    return x;
  }
  const Index heads = site.integer(heads_attribute);
  if (heads <= 0 || shape[2] % heads != 0) {
    site.refuse(codes::shape_mismatch, "cannot split ", counted(shape[2], "feature"), " into ",
                counted(heads, "head"));
  }
  return permute(reshape(x, {shape[0], shape[1], heads, shape[2] / heads}), {0, 2, 1, 3});
}

Value after_cache(const Site& site, std::size_t place, std::size_t cache_place) {
  const Value fresh = by_heads(site, place, "kv_num_heads");
  const auto cache = site.optional_input(cache_place);
  return cache ? concatenate({site.input_of_rank(cache_place, 4, 4), fresh}, 2) : fresh;
}

/// Each head of keys or values serves a run of neighbouring heads of queries.
Value for_heads(const Site& site, const Value& x, Index heads) {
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

void check_caches(const Site& site) {
  if (site.optional_input(4).has_value() != site.optional_input(5).has_value()) {
    site.refuse(codes::parent_count, "needs past_key and past_value together");
  }
  if (site.optional_input(4) && site.optional_input(6)) {
    site.refuse(codes::parent_count, "cannot have both past_key and nonpad_kv_seqlen");
  }
}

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

/// A mask that is too short for the keys blocks the rest of them.
Value given_mask(const Site& site, const Value& scores) {
  const Value given = site.input_of_rank(3, 1, 4);
  const Value mask = given.element().is_bool() ? given : convert(given, scores.element());
  const Index lacking = scores.shape().back() - mask.shape().back();
  if (lacking <= 0) {
    return mask;
  }
  const Indices none(mask.shape().extents().size());
  return pad(mask, none, Shape{none}.with(mask.rank() - 1, lacking).extents(), mask.lowest());
}

/// How far each key lies ahead of each query. The queries come after the keys of a cache.
Value lead_of_keys(const Site& site, const Shape& plane) {
  const Value keys = iota(site.builder(), plane, 1);
  const Value lead = keys - iota(site.builder(), plane, 0);
  if (const auto lengths = site.optional_input(6)) {
    const Value cached = along(*lengths, 0, 4) - lengths->number(static_cast<double>(plane[0]));
    return lead - cached;
  }
  const auto past = site.optional_input(4);
  return past ? lead - lead.number(static_cast<double>(past->shape()[2])) : lead;
}

/// Absent where that side is unbounded.
std::optional<double> window_size(const Site& site, std::string_view attribute) {
  const Index size = site.integer(attribute, -1);
  if (size < -1) {
    site.refuse(codes::invalid_field, "needs a ", attribute, " of -1 or more, but got ", size);
  }
  return size < 0 ? std::nullopt : std::optional{static_cast<double>(size)};
}

/// What the places of a query and a key must meet for the one to see the other.
Values conditions_on_places(const Site& site, const Shape& plane) {
  const auto left = window_size(site, "left_window_size");
  auto right = window_size(site, "right_window_size");
  if (site.flag("is_causal")) {
    right = 0;
  }
  Values conditions;
  if (left || right) {
    const Value lead = lead_of_keys(site, plane);
    if (left) {
      conditions.push_back(compare(lead, "GE", lead.number(-*left)));
    }
    if (right) {
      conditions.push_back(compare(lead, "LE", lead.number(*right)));
    }
  }
  if (const auto lengths = site.optional_input(6)) {
    const Value keys = iota(site.builder(), plane, 1);
    conditions.push_back(compare(keys, "LT", along(*lengths, 0, 4)));
  }
  return conditions;
}

Value all_of(const Values& conditions) {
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

Masked masked(const Site& site, Value scores) {
  Values conditions = conditions_on_places(site, scores.shape().from(2));
  const auto mask =
      site.optional_input(3).transform([&](const Value&) { return given_mask(site, scores); });
  const bool is_additive = mask && !mask->element().is_bool();
  if (is_additive) {
    scores = scores + broadcast(*mask, scores.shape());
  } else if (mask) {
    conditions.push_back(*mask);
  }
  if (!conditions.empty()) {
    scores = select(broadcast(all_of(conditions), scores.shape()), scores, scores.lowest());
  }
  if (!mask && !site.optional_input(6) && !window_size(site, "left_window_size")) {
    return {scores};
  }
  // The masks decide this, and not the scores, so that an overflow of those still shows.
  if (is_additive) {
    conditions.push_back(compare(*mask, "NE", mask->lowest()));
  }
  const Value is_seen = all_of(conditions);
  return {scores, greatest(is_seen, {is_seen.rank() - 1})};
}

Value softmax_of(const Site& site, const Value& scores) {
  const Index precision = site.integer("softmax_precision", 0);
  const Value widened = precision != 0 ? convert(scores, element_type(precision)) : scores;
  return convert(make("softmax", {widened}, {{"axis", Index{3}}}), scores.element());
}

/// A query that sees no key gets zeros. Its scores are replaced too, so that no flag is raised.
Value shares_of(const Site& site, const Masked& rows) {
  if (!rows.sees_any) {
    return softmax_of(site, rows.scores);
  }
  const Value zero = rows.scores.number(0);
  const Value shares = softmax_of(site, select(*rows.sees_any, rows.scores, zero));
  return select(*rows.sees_any, shares, zero);
}

Results attention(const Site& site) {
  check_caches(site);
  const Value queries = by_heads(site, 0, "q_num_heads");
  const Value keys = after_cache(site, 1, 4);
  const Value values = after_cache(site, 2, 5);
  const Index heads = queries.shape()[1];

  // The definition gives each side the root of the scale, so that the product overflows later.
  const double scale = site.has("scale") ? site.real("scale")
                                         : 1 / std::sqrt(static_cast<double>(queries.shape()[3]));
  const Value root = queries.number(std::sqrt(scale));
  const Value scaled_queries = queries * root;
  const Value scaled_keys = permute(for_heads(site, keys * root, heads), {0, 1, 3, 2});

  // The fourth output is one of these stages.
  Values stages{make("matmul", {scaled_queries, scaled_keys})};
  stages.push_back(capped(site, stages.back()));
  const Masked rows = masked(site, stages.back());
  stages.push_back(rows.scores);
  stages.push_back(shares_of(site, rows));
  const Index stage = site.integer("qk_matmul_output_mode", 0);
  if (stage < 0 || stage >= std::ssize(stages)) {
    site.refuse(codes::invalid_field, "has no qk_matmul_output_mode ", stage);
  }

  const Value shares = convert(stages.back(), values.element());
  Value result =
      convert(make("matmul", {shares, for_heads(site, values, heads)}), queries.element());
  if (site.input().rank() == 3) {
    const Shape shape = result.shape();
    result = reshape(permute(result, {0, 2, 1, 3}), {shape[0], shape[2], heads * shape[3]});
  }
  return Values{result, keys, values, stages[stage]};
}

}  // namespace

Rules attention_rules() { return {{"Attention", attention}}; }

}  // namespace ulpscope::onnx
