// The attention and the rotary embedding of the standard domain.

#include "codecs/onnx/operators/attention/formula.hpp"
#include "codecs/onnx/operators/composition.hpp"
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
  return split_heads(site, x, site.integer(heads_attribute));
}

Value after_cache(const Site& site, std::size_t place, std::size_t cache_place) {
  const Value fresh = by_heads(site, place, "kv_num_heads");
  const auto cache = site.optional_input(cache_place);
  return cache ? concatenate({site.input_of_rank(cache_place, 4, 4), fresh}, 2) : fresh;
}

void check_caches(const Site& site) {
  if (site.optional_input(4).has_value() != site.optional_input(5).has_value()) {
    site.refuse(codes::parent_count, "needs past_key and past_value together");
  }
  if (site.optional_input(4) && site.optional_input(6)) {
    site.refuse(codes::parent_count, "cannot have both past_key and nonpad_kv_seqlen");
  }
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

Masks masks_of(const Site& site, const Value& scores) {
  Masks masks{.conditions = conditions_on_places(site, scores.shape().from(2))};
  if (site.optional_input(3)) {
    const Value mask = given_mask(site, scores);
    if (mask.element().is_bool()) {
      masks.conditions.push_back(mask);
    } else {
      masks.bias = mask;
    }
  }
  masks.can_hide_all =
      site.optional_input(3) || site.optional_input(6) || window_size(site, "left_window_size");
  return masks;
}

Results attention(const Site& site) {
  check_caches(site);
  Attention parts{.queries = by_heads(site, 0, "q_num_heads"),
                  .keys = after_cache(site, 1, 4),
                  .values = after_cache(site, 2, 5),
                  .masks = [&](const Value& scores) { return masks_of(site, scores); }};
  if (site.has("scale")) {
    parts.scale = site.real("scale");
  }
  if (const Index precision = site.integer("softmax_precision", 0); precision != 0) {
    parts.softmax_type = element_type(precision);
  }
  const Attended all = attend(site, parts);
  const Values stages{all.scores, all.capped_scores, all.masked_scores, all.shares};
  const Index stage = site.integer("qk_matmul_output_mode", 0);
  if (stage < 0 || stage >= std::ssize(stages)) {
    site.refuse(codes::invalid_field, "has no qk_matmul_output_mode ", stage);
  }
  const Value result = site.input().rank() == 3 ? join_heads(all.result) : all.result;
  return Values{result, parts.keys, parts.values, stages[stage]};
}

Results rotary_embedding(const Site& site) {
  const Value x = by_heads(site, 0, "num_heads");
  const Index stated = site.integer("rotary_embedding_dim", 0);
  const Index rotated = stated != 0 ? stated : x.shape()[3];
  const auto by_token = [&](std::size_t place) {
    const auto positions = site.optional_input(3);
    const Value table = site.input_of_rank(place, positions ? 2 : 3, positions ? 2 : 3);
    if (2 * table.shape().back() != rotated) {
      site.refuse(codes::shape_mismatch, "rotates ", counted(rotated, "feature"),
                  " in pairs, but its input number ", place + 1, " has the shape ", table.shape());
    }
    return positions ? standard(site, "Gather", {table, positions}) : table;
  };
  const Value cosines = by_token(1);
  const Value result = rotate(site, x, cosines, by_token(2), site.flag("interleaved"));
  return site.input().rank() == 3 ? join_heads(result) : result;
}

}  // namespace

Rules attention_rules() {
  Rules rules{
      {"Attention",
       attention,
       {7,
        {{"is_causal"},
         {"kv_num_heads"},
         {"left_window_size", 25},
         {"q_num_heads"},
         {"qk_matmul_output_mode"},
         {"right_window_size", 25},
         {"scale"},
         {"softcap"},
         {"softmax_precision"}}}},
      {"RotaryEmbedding",
       rotary_embedding,
       {4, {{"interleaved"}, {"num_heads"}, {"rotary_embedding_dim"}}}},
  };
  rules.append_range(linear_attention_rules());
  return rules;
}

}  // namespace ulpscope::onnx
