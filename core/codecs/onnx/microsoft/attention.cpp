// The attentions of BERT and GPT-2, whose masks add a large negative number to the scores.

#include "codecs/onnx/microsoft/rules.hpp"
#include "codecs/onnx/operators/attention/formula.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"

namespace ulpscope::onnx::microsoft {
namespace {

/// A vector gives where the keys of each sample end. One that is twice as long goes on to where
/// they start, and one of 3 × batch + 2 to running totals, which say nothing new.
Value is_within_bounds(const Site& site, const Value& bounds, const Shape& scores) {
  const Index batch = scores[0];
  const Index length = bounds.shape()[0];
  if (length != batch && length != 2 * batch && length != (3 * batch) + 2) {
    site.refuse(codes::shape_mismatch, "cannot use a mask of the shape ", bounds.shape(),
                " on a batch of ", batch);
  }
  const Value keys = iota(site.builder(), {scores[3]}, 0);
  const auto part = [&](Index first) {
    return along(convert(slice(bounds, 0, first, batch), int64), 0, 4);
  };
  const Value is_before_end = compare(keys, "LT", part(0));
  return length == 2 * batch
             ? elementwise("ulpscope.and", {is_before_end, compare(keys, "GE", part(batch))})
             : is_before_end;
}

Value is_unmasked(const Site& site, Value mask, const Shape& scores, Index past) {
  const Shape shape = mask.shape();
  if (shape.rank() == 1) {
    return is_within_bounds(site, mask, scores);
  }
  // With four axes it covers the longest sequence that the model takes.
  mask = shape.rank() == 4
             ? slice(slice(mask, 2, past, scores[2]), 3, 0, scores[3])
             : reshape(mask, {shape[0], 1, shape.rank() == 3 ? shape[1] : 1, shape.back()});
  return compare(mask, "GT", mask.number(0));
}

/// The places of a node's inputs that bear on its scores.
struct MaskInputs {
  std::size_t mask;
  std::optional<std::size_t> bias;
};

Masks masks_of(const Site& site, const MaskInputs& places, const Value& scores, Index past) {
  const Shape shape = scores.shape();
  Masks masks;
  if (site.optional_input(places.mask)) {
    const Value is_kept = is_unmasked(site, site.input_of_rank(places.mask, 1, 4), shape, past);
    const Value filler = scores.number(site.real("mask_filter_value", -10000));
    masks.bias = select(is_kept, scores.number(0), filler);
  }
  if (places.bias && site.optional_input(*places.bias)) {
    const Value given = widened(site.input_of_rank(*places.bias, 4, 4));
    masks.bias = masks.bias ? *masks.bias + given : given;
  }
  if (site.flag("unidirectional") && shape[2] > 1) {
    const Value keys = iota(site.builder(), shape.from(2), 1);
    const Value lead = keys - iota(site.builder(), shape.from(2), 0);
    masks.conditions = {compare(lead, "LE", lead.number(static_cast<double>(past)))};
  }
  return masks;
}

/// The keys and values include the `past` tokens of a cache.
Attended attend_masked(const Site& site, const Values& operands, const MaskInputs& places,
                       Index past) {
  return attend(
      site, {.queries = operands[0],
             .keys = operands[1],
             .values = operands[2],
             .scale = stated_scale(site),
             .masks = [&](const Value& scores) { return masks_of(site, places, scores, past); }});
}

/// The features of each token are its query, its key and its value, side by side.
Values split_projection(const Site& site, const Value& projected) {
  const Index width = projected.shape()[2];
  const Indices sizes = site.list("qkv_hidden_sizes", Indices(3, width / 3));
  site.require_list("qkv_hidden_sizes", sizes, 3, 1);
  if (sizes[0] + sizes[1] + sizes[2] != width) {
    site.refuse(codes::shape_mismatch, "cannot split ", counted(width, "feature"),
                " into queries, keys and values of the sizes ", sizes);
  }
  Values parts;
  Index start = 0;
  for (const Index size : sizes) {
    parts.push_back(split_heads(site, slice(projected, 2, start, size), site.integer("num_heads")));
    start += size;
  }
  return parts;
}

/// One tensor holds the cache of the keys and that of the values.
Results self_attention(const Site& site, const Value& projected, const MaskInputs& places,
                       std::size_t cache_place, const ElementType& type) {
  refuse_flags(site, {"do_rotary", "past_present_share_buffer"});
  Values operands = split_projection(site, with_bias(site, projected, 2));
  Index past = 0;
  if (site.optional_input(cache_place)) {
    past = site.input_of_rank(cache_place, 5, 5).shape()[3];
    const Shape cached = operands[1].shape().with(2, past);
    const Value cache = widened(input_of_shape(site, cache_place, Shape{2} + cached));
    for (const Index side : {0, 1}) {
      Value& fresh = operands[1 + side];
      fresh = concatenate({reshape(slice(cache, 0, side, 1), cached), fresh}, 2);
    }
  }
  Values results{convert(join_heads(attend_masked(site, operands, places, past).result), type)};
  if (site.wants_output(1)) {
    const Value present = concatenate({operands[1], operands[2]}, 0);
    results.push_back(convert(reshape(present, Shape{2} + operands[1].shape()), type));
  }
  return results;
}

Results projecting_attention(const Site& site) {
  const Value x = widened(site.input_of_rank(0, 3, 3));
  const Value projected = make("matmul", {x, widened(site.input_of_rank(1, 2, 2))});
  return self_attention(site, projected, {3, 5}, 4, site.input().element());
}

Results quantised_attention(const Site& site) {
  const Quantised x{site.input_of_rank(0, 3, 3), site.scalar_input(3),
                    quantised_input(site, 0, 3, 6).zero_point};
  Quantised weights = quantised_input(site, 1, 4, 7);
  weights.codes = site.input_of_rank(1, 2, 2);
  return self_attention(site, multiply_quantised(site, x, weights).real(), {5}, 8,
                        site.input(2).element());
}

/// From [batch, token, head, part, feature] to a tensor [batch, token, head × feature] for each
/// part.
Values unstacked(const Site& site, const Value& packed, Index parts) {
  const Shape shape = packed.shape();
  if (shape[3] != parts) {
    site.refuse(codes::shape_mismatch, "needs ", parts, " tensors packed along axis 3 of ", shape);
  }
  Values all;
  for (Index part = 0; part < parts; ++part) {
    all.push_back(reshape(slice(packed, 3, part, 1), {shape[0], shape[1], shape[2] * shape[4]}));
  }
  return all;
}

/// Keys and values that come split into heads are a cache, and have had their bias.
Values projected_operands(const Site& site) {
  Values operands{site.input_of_rank(0, 3, 5)};
  if (operands[0].rank() == 5) {
    operands = unstacked(site, operands[0], 3);
  } else if (site.input(1).rank() == 5) {
    operands.append_range(unstacked(site, site.input(1), 2));
  } else {
    operands.append_range(Values{site.input_of_rank(1, 3, 4), site.input_of_rank(2, 3, 4)});
  }
  Index start = 0;
  for (Value& operand : operands) {
    operand = widened(operand);
    if (operand.rank() == 4) {
      continue;
    }
    if (site.optional_input(3)) {
      const Index size = operand.shape()[2];
      operand = operand + slice(widened(site.input_of_rank(3, 1, 1)), 0, start, size);
      start += size;
    }
    operand = split_heads(site, operand, site.integer("num_heads"));
  }
  return operands;
}

Results multi_head_attention(const Site& site) {
  refuse_input(site, 8, "past_sequence_length");
  refuse_input(site, 9, "cache_indirection");
  Values operands = projected_operands(site);
  Index past = 0;
  if (site.optional_input(6) || site.optional_input(7)) {
    past = site.input_of_rank(6, 4, 4).shape()[2];
    for (const std::size_t side : {0U, 1U}) {
      Value& fresh = operands[1 + side];
      fresh = concatenate({widened(site.input(6 + side)), fresh}, 2);
    }
  }
  const Attended all = attend_masked(site, operands, {4, 5}, past);
  Values results{join_heads(all.result), operands[1], operands[2], all.masked_scores};
  for (Value& result : results) {
    result = convert(result, site.input().element());
  }
  return results;
}

}  // namespace

Rules attention_rules() {
  const auto with = [](std::vector<KnownAttribute> more) {
    more.insert(more.end(), {{"mask_filter_value"}, {"num_heads"}, {"scale"}, {"unidirectional"}});
    return more;
  };
  return {
      {"com.microsoft.Attention",
       projecting_attention,
       {7, with({{"do_rotary"},
                 {"past_present_share_buffer"},
                 {"qkv_hidden_sizes"},
                 {"rotary_embedding_dim"}})}},
      {"com.microsoft.MultiHeadAttention", multi_head_attention, {10, with({})}},
      {"com.microsoft.QAttention",
       quantised_attention,
       {9, with({{"do_rotary"}, {"past_present_share_buffer"}})}},
  };
}

}  // namespace ulpscope::onnx::microsoft
