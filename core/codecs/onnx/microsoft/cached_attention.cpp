// The attention of today's decoders, in which each sample has its own length, and its rotations.

#include "codecs/onnx/microsoft/rules.hpp"
#include "codecs/onnx/operators/attention/formula.hpp"

namespace ulpscope::onnx::microsoft {
namespace {

/// [1, token]: they count on from the first entry of `start`.
Value positions_from(const Value& start, Index tokens) {
  const Value first = slice(reshape(start, {start.shape().element_count()}), 0, 0, 1);
  return convert(first, int64) + iota(start.builder(), {1, tokens}, 1);
}

/// The tables of cosines and sines are the inputs from `place` on. The result has the type of `x`.
Value rotate_to(const Site& site, const Value& x, const Value& positions, std::size_t place,
                bool is_interleaved) {
  const Value cosines = widened(look_up(site.input_of_rank(place, 2, 2), 0, positions));
  const Value sines = widened(look_up(site.input_of_rank(place + 1, 2, 2), 0, positions));
  return convert(rotate(site, widened(x), cosines, sines, is_interleaved), x.element());
}

Results rotary_embedding(const Site& site) {
  refuse_flags(site, {"is_packed_batching"});
  if (site.real("scale", 1) != 1) {
    site.refuse(codes::unsupported, "is supported with a scale of 1 only");
  }
  const Value given = site.input_of_rank(0, 3, 4);
  const Index rotated = 2 * site.input_of_rank(2, 2, 2).shape()[1];
  const Index stated = site.integer("rotary_embedding_dim", 0);
  Value x = given;
  if (given.rank() == 3) {
    const Index whole_heads = given.shape()[2] / std::max<Index>(rotated, 1);
    x = split_heads(site, given, stated != 0 ? site.integer("num_heads") : whole_heads);
  }
  if (const Index wanted = stated != 0 ? stated : x.shape()[3]; wanted != rotated) {
    site.refuse(codes::shape_mismatch, "rotates ", counted(wanted, "feature"),
                " in pairs, but its tables have the shape ", site.input(2).shape());
  }
  const Value positions = site.input(1).rank() == 2
                              ? site.input(1)
                              : positions_from(site.scalar_input(1), x.shape()[2]);
  const Value result = rotate_to(site, x, positions, 2, site.flag("interleaved"));
  return given.rank() == 3 ? join_heads(result) : result;
}

/// The places of GroupQueryAttention's inputs.
enum Input : std::uint8_t {
  query_input,
  key_input,
  value_input,
  past_key,
  past_value,
  seqlens_k,
  total_sequence_length,
  cos_cache,
  sin_cache,
  position_ids,
  attention_bias,
  head_sink,
  k_scale,
  v_scale,
  q_norm_weight,
  k_norm_weight,
  query_seqlens,
};

void refuse_unsupported_caches(const Site& site) {
  refuse_flags(site, {"kv_cache_bit_width", "qk_output", "sliding_window_cache"});
  for (const std::string_view name : {"k_quant_type", "v_quant_type"}) {
    if (const std::string type = text_attribute(site, name); !type.empty() && type != "NONE") {
      site.refuse(codes::unsupported, "is not supported with a quantised cache");
    }
  }
  refuse_input(site, k_scale, "k_scale");
  refuse_input(site, v_scale, "v_scale");
  refuse_input(site, q_norm_weight, "q_norm_weight");
  refuse_input(site, k_norm_weight, "k_norm_weight");
  refuse_input(site, query_seqlens, "query_seqlens");
  if (!site.flag("causal", true)) {
    site.refuse(codes::unsupported, "is not supported with causal 0");
  }
}

/// With no keys of its own, the first input has the heads of all three side by side.
Values grouped_operands(const Site& site) {
  const Index heads = positive_attribute(site, "num_heads");
  const Index groups = positive_attribute(site, "kv_num_heads");
  const Value first = site.input_of_rank(query_input, 3, 3);
  if (!site.optional_input(key_input)) {
    const Value all = split_heads(site, first, heads + (2 * groups));
    return {slice(all, 1, 0, heads), slice(all, 1, heads, groups),
            slice(all, 1, heads + groups, groups)};
  }
  if (site.input_of_rank(key_input, 3, 3).shape()[1] != first.shape()[1]) {
    site.refuse(codes::unsupported, "is supported with as many new keys as queries only");
  }
  return {
      split_heads(site, first, heads), split_heads(site, site.input(key_input), groups),
      split_heads(site, input_of_shape(site, value_input, site.input(key_input).shape()), groups)};
}

/// Where the tokens of each sample lie. The tensors have the shape [batch, 1].
struct Lengths {
  /// The tokens of the cache that are in use, after which the new ones go.
  Value past;
  /// The position of the last token that is no padding.
  Value last;
  /// The longest sample's.
  Index total;
  /// The size of the new cache, which is that of the old one if that has room.
  Index room;
  /// Whether the new tokens are the first. Only then may they end in padding.
  bool is_prompt;
};

Lengths lengths_of(const Site& site, Index batch, Index tokens) {
  const Index total = site.scalar_input(total_sequence_length).known_integers()[0];
  const Index cached =
      site.optional_input(past_key) ? site.input_of_rank(past_key, 4, 4).shape()[2] : 0;
  if (total < tokens || total > cached + tokens) {
    site.refuse(codes::shape_mismatch, "cannot reach a total_sequence_length of ", total, " with ",
                counted(tokens, "new token"), " and a cache of ", cached);
  }
  const Value last = checked_indices(reshape(site.input(seqlens_k), {batch, 1}), total);
  const bool is_prompt = total == tokens;
  const Value past =
      is_prompt ? broadcast(last.number(0), last.shape())
                : checked_indices(last - last.number(static_cast<double>(tokens - 1)), cached + 1);
  return {past, last, total, std::max(total, cached), is_prompt};
}

/// For each sample its past tokens, then the new ones, then zeros.
Value present_cache(const Site& site, std::size_t place, const Value& fresh,
                    const Lengths& lengths) {
  if (lengths.is_prompt && lengths.room == lengths.total) {
    return fresh;
  }
  const Shape shape = fresh.shape();
  const Index cached = site.input_of_rank(place, 4, 4).shape()[2];
  const Value old = input_of_shape(site, place, shape.with(2, cached));
  const Value all = concatenate({old, fresh, broadcast(fresh.number(0), shape.with(2, 1))}, 2);
  const Index length = all.shape()[2];
  const auto number = [&](Index whole) { return integers(site.builder(), {whole}, {}); };

  const Value slots = iota(site.builder(), {shape[0], lengths.room}, 1);
  const Value beyond_past = minimum(slots - lengths.past + number(cached), number(length - 1));
  const Value sources = select(compare(slots, "LT", lengths.past), slots, beyond_past);
  const Value rows = sources + (iota(site.builder(), {shape[0], 1}, 0) * number(length));
  const Value by_token =
      reshape(permute(all, {0, 2, 1, 3}), {shape[0] * length, shape[1], shape[3]});
  return permute(take(by_token, 0, rows), {0, 2, 1, 3});
}

/// A query that is padding sees what the last token does.
Masks causal_masks(const Site& site, const Value& positions, const Lengths& lengths) {
  const Shape shape = positions.shape();
  const Value latest = reshape(minimum(positions, lengths.last), {shape[0], 1, shape[1], 1});
  const Value ages = latest - iota(site.builder(), {lengths.total}, 0);
  Masks masks{.conditions = {compare(ages, "GE", ages.number(0))}};
  if (site.integer("local_window_size", -1) != -1) {
    const auto window = static_cast<double>(positive_attribute(site, "local_window_size"));
    masks.conditions.push_back(compare(ages, "LT", ages.number(window)));
  }
  if (site.optional_input(attention_bias)) {
    masks.bias = widened(slice(site.input_of_rank(attention_bias, 4, 4), 3, 0, lengths.total));
  }
  return masks;
}

Value rotary_positions(const Site& site, const Value& positions, const Lengths& lengths) {
  if (!site.optional_input(position_ids)) {
    return positions;
  }
  const Value given = site.input_of_rank(position_ids, 2, 2);
  const Index tokens = positions.shape()[1];
  return lengths.is_prompt ? positions_from(given, tokens) : slice(given, 1, 0, tokens);
}

std::optional<Value> sinks_of(const Site& site, const Value& queries) {
  const Shape heads{queries.shape()[1]};
  if (site.optional_input(head_sink)) {
    return widened(input_of_shape(site, head_sink, heads));
  }
  const bool is_smooth = site.integer("smooth_softmax", 0) == 1;
  return is_smooth ? std::optional{broadcast(queries.number(0), heads)} : std::nullopt;
}

Results group_query_attention(const Site& site) {
  refuse_unsupported_caches(site);
  Values operands = grouped_operands(site);
  const Shape shape = operands[query_input].shape();
  const Lengths lengths = lengths_of(site, shape[0], shape[2]);
  const Value positions = lengths.past + iota(site.builder(), {1, shape[2]}, 1);
  if (site.flag("do_rotary")) {
    const Value angles = rotary_positions(site, positions, lengths);
    for (const Input place : {query_input, key_input}) {
      operands[place] =
          rotate_to(site, operands[place], angles, cos_cache, site.flag("rotary_interleaved"));
    }
  }
  const Value keys = present_cache(site, past_key, operands[key_input], lengths);
  const Value values = present_cache(site, past_value, operands[value_input], lengths);
  const Value queries = widened(operands[query_input]);
  const Attended all =
      attend(site, {.queries = queries,
                    .keys = widened(slice(keys, 2, 0, lengths.total)),
                    .values = widened(slice(values, 2, 0, lengths.total)),
                    .scale = stated_scale(site),
                    .masks = [&](const Value&) { return causal_masks(site, positions, lengths); },
                    .sinks = sinks_of(site, queries)});
  return Values{convert(join_heads(all.result), site.input().element()), keys, values};
}

}  // namespace

Rules cached_attention_rules() {
  return {
      {"com.microsoft.GroupQueryAttention",
       group_query_attention,
       {query_seqlens + 1,
        {{"causal"},
         {"do_rotary"},
         {"k_norm_epsilon"},
         {"k_quant_type"},
         {"kv_cache_bit_width"},
         {"kv_num_heads"},
         {"local_window_size"},
         {"num_heads"},
         {"q_norm_epsilon"},
         {"qk_norm_epsilon"},
         {"qk_output"},
         {"rotary_interleaved"},
         {"scale"},
         {"sliding_window_cache"},
         {"smooth_softmax"},
         {"softcap"},
         {"v_quant_type"}}}},
      {"com.microsoft.RotaryEmbedding",
       rotary_embedding,
       {4,
        {{"interleaved"},
         {"is_packed_batching"},
         {"num_heads"},
         {"rotary_embedding_dim"},
         {"scale"}}}},
  };
}

}  // namespace ulpscope::onnx::microsoft
