// Scaled dot-product attention. Tensors have the axes [batch, head, token, feature].

#include <cmath>

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

/// An operand with three axes has its heads side by side on the last.
Value by_heads(const Site& site, std::size_t place, std::string_view heads_attribute) {
  const Value x = site.input_of_rank(place, 3, 4);
  if (x.rank() == 4) {
    return x;
  }
  const Shape shape = x.shape();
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

Value only_where(const Value& is_allowed, const Value& scores) {
  return select(is_allowed, scores, scores.lowest());
}

/// A mask that is too short for the keys blocks the rest of them.
Value with_mask(const Value& scores, const Value& given) {
  Value mask = given.element().is_bool() ? given : convert(given, scores.element());
  if (const Index lacking = scores.shape().back() - mask.shape().back(); lacking > 0) {
    const Indices none(mask.shape().extents().size());
    mask = pad(mask, none, Shape{none}.with(mask.rank() - 1, lacking).extents(), mask.lowest());
  }
  mask = broadcast(mask, scores.shape());
  return mask.element().is_bool() ? only_where(mask, scores) : scores + mask;
}

Value masked(const Site& site, Value scores) {
  const Shape plane = scores.shape().from(2);
  const Value keys = iota(site.builder(), plane, 1);
  if (site.optional_input(3)) {
    scores = with_mask(scores, site.input_of_rank(3, 1, 4));
  }
  if (site.flag("is_causal")) {
    const Index past = site.optional_input(4) ? site.input(4).shape()[2] : 0;
    const Value lead = keys - iota(site.builder(), plane, 0);
    scores = only_where(compare(lead, "LE", lead.number(static_cast<double>(past))), scores);
  }
  if (const auto lengths = site.optional_input(6)) {
    scores = only_where(compare(keys, "LT", along(*lengths, 0, 4)), scores);
  }
  return scores;
}

Value capped(const Site& site, const Value& scores) {
  const double cap = site.real("softcap", 0);
  if (cap <= 0) {
    return scores;
  }
  const Value limit = scores.number(cap);
  return make("tanh", {scores / limit}) * limit;
}

Value shares_of(const Site& site, const Value& scores) {
  const Index precision = site.integer("softmax_precision", 0);
  const Value widened = precision != 0 ? convert(scores, element_type(precision)) : scores;
  return convert(make("softmax", {widened}, {{"axis", Index{3}}}), scores.element());
}

Results attention(const Site& site) {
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
  stages.push_back(masked(site, stages.back()));
  stages.push_back(capped(site, stages.back()));
  stages.push_back(shares_of(site, stages.back()));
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
