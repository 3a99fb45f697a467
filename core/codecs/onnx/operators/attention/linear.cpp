// The layers that carry a state of fixed size from token to token, in place of a cache.

#include <cmath>

#include "codecs/onnx/operators/attention/formula.hpp"
#include "codecs/onnx/operators/composition.hpp"

namespace ulpscope::onnx {
namespace {

/// In float32, with a head for each of the state's, or of the output's for the queries.
struct Tokens {
  Value queries;
  Value keys;
  Value values;
  /// What the state is multiplied by.
  std::optional<Value> decays;
  std::optional<Value> rates;
};

/// An input that the update rule either needs or forbids.
std::optional<Value> gate_input(const Site& site, std::size_t place, std::string_view name,
                                bool is_needed) {
  if (site.optional_input(place).has_value() != is_needed) {
    site.refuse(codes::parent_count, is_needed ? "needs " : "takes no ", name,
                " under its update_rule");
  }
  return is_needed ? std::optional{widened(site.input_of_rank(place, 3, 3))} : std::nullopt;
}

Tokens tokens_of(const Site& site) {
  const auto with_heads = [&](std::size_t place, Index heads) {
    return split_heads(site, widened(site.input_of_rank(place, 3, 3)), heads);
  };
  const Index query_heads = positive_attribute(site, "q_num_heads");
  const Index key_heads = positive_attribute(site, "kv_num_heads");
  const bool has_value_heads = site.integer("v_num_heads", 0) != 0;
  const Index heads = has_value_heads ? positive_attribute(site, "v_num_heads") : key_heads;
  Tokens tokens{repeat_heads(site, with_heads(0, query_heads), std::max(heads, query_heads)),
                repeat_heads(site, with_heads(1, key_heads), heads), with_heads(2, heads)};
  const Shape keys = tokens.keys.shape();
  if (tokens.queries.shape().with(1, heads) != keys ||
      tokens.values.shape().before(3) != keys.before(3)) {
    site.refuse(codes::shape_mismatch, "cannot match the queries ", site.input(0).shape(),
                ", the keys ", site.input(1).shape(), " and the values ", site.input(2).shape());
  }
  const std::string rule = site.choice("update_rule", {"gated_delta", "gated", "delta", "linear"});
  if (const auto decay = gate_input(site, 4, "decay", rule.starts_with("gated"))) {
    tokens.decays = broadcast(make("exp", {split_heads(site, *decay, heads)}), keys);
  }
  if (const auto beta = gate_input(site, 5, "beta", rule.ends_with("delta"))) {
    tokens.rates = broadcast(split_heads(site, *beta, beta->shape()[2]), keys.with(3, 1));
  }
  return tokens;
}

/// The state has the axes [batch, head, feature of a key, feature of a value].
Value state_after(const Tokens& tokens, Index token, Value state) {
  const auto row = [&](const Value& all) { return slice(all, 2, token, 1); };
  const auto column = [&](const Value& all) { return permute(row(all), {0, 1, 3, 2}); };
  if (tokens.decays) {
    state = state * column(*tokens.decays);
  }
  Value update = row(tokens.values);
  if (tokens.rates) {
    const Value surprise = update - make("matmul", {row(tokens.keys), state});
    update = row(*tokens.rates) * surprise;
  }
  return state + (column(tokens.keys) * update);
}

Results linear_attention(const Site& site) {
  const Tokens tokens = tokens_of(site);
  const Shape queries = tokens.queries.shape();
  const Shape states = tokens.values.shape().with(2, queries[3]);
  const Value zero = tokens.values.number(0);
  const auto past = site.optional_input(3);
  Value state = past ? widened(input_of_shape(site, 3, states)) : broadcast(zero, states);
  const ElementType state_type = past.value_or(site.input()).element();

  // Each list begins with no tokens at all.
  Values outputs{broadcast(zero, {queries[0], queries[1], 0, states[3]})};
  const Shape one_state = Shape{states[0], 1} + states.from(1);
  Values history{broadcast(zero, one_state.with(1, 0))};
  for (Index token = 0; token < queries[2]; ++token) {
    state = state_after(tokens, token, state);
    const Value query = slice(tokens.queries, 2, token, 1);
    outputs.push_back(make("matmul", {query, repeat_heads(site, state, queries[1])}));
    if (site.wants_output(2)) {
      history.push_back(reshape(state, one_state));
    }
  }
  const double stated = site.real("scale", 0);
  const Value scale =
      zero.number(stated != 0 ? stated : 1 / std::sqrt(static_cast<double>(queries[3])));
  return Values{convert(join_heads(concatenate(outputs, 2) * scale), site.input().element()),
                convert(state, state_type), convert(concatenate(history, 1), state_type)};
}

Results causal_convolution(const Site& site) {
  const Value x = site.input_of_rank(0, 3, 3);
  const Value weights = site.input_of_rank(1, 3, 3);
  const Index length = x.shape()[2];
  const Index dilation = positive_attribute(site, "dilation", 1);
  const Index taps = weights.shape()[2];
  site.require_list("the size of its kernel", {taps}, 1, 1);
  const Shape state = x.shape().with(2, (taps - 1) * dilation);
  const Value past =
      site.optional_input(3) ? input_of_shape(site, 3, state) : broadcast(x.number(0), state);
  const Value all = concatenate({past, x}, 2);
  const Value present = slice(all, 2, length, state[2]);
  if (length == 0) {
    return Values{x, present};
  }
  const Value sums = standard(
      site, "Conv", {widened(all), widened(weights), site.optional_input(2).transform(widened)},
      {{"dilations", list_attribute({dilation})}, {"group", integer_attribute(state[1])}});
  const bool is_plain = site.choice("activation", {"none", "silu", "swish"}) == "none";
  const Value result = is_plain ? sums : sums * make("ulpscope.logistic", {sums});
  return Values{convert(result, x.element()), present};
}

}  // namespace

Rules linear_attention_rules() {
  return {
      {"CausalConvWithState", causal_convolution, {4, {{"activation"}, {"dilation", 29}}}},
      {"LinearAttention",
       linear_attention,
       {6,
        {{"chunk_size"},
         {"kv_num_heads"},
         {"q_num_heads"},
         {"scale"},
         {"update_rule"},
         {"v_num_heads", 29}}}},
  };
}

}  // namespace ulpscope::onnx
