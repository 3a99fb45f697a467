// Layer norms with the sums that come before them. All steps are in float32.

#include "codecs/onnx/microsoft/rules.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"

namespace ulpscope::onnx::microsoft {
namespace {

constexpr float fused_epsilon = 1e-12F;

struct Normalised {
  Value values;
  Value mean;
  Value inverse_deviation;
};

/// Over the axes from `first` on. A simplified norm takes the mean to be 0.
Normalised normalise(const Value& x, Index first, double epsilon, bool is_simplified) {
  const Indices axes = axes_from(first, x.rank());
  const Value centre = is_simplified ? x.number(0) : mean(x, axes);
  const Value centred = is_simplified ? x : x - centre;
  const Value variance = mean(centred * centred, axes);
  const Value inverse = make("inv", {square_root(variance + x.number(epsilon))});
  return {centred * inverse, broadcast(centre, inverse.shape()), inverse};
}

Results simplified_norm(const Site& site) {
  const Value x = widened(site.input());
  const Index first = site.axis(site.integer("axis", -1), x.rank());
  if (element_type(site.integer("stash_type", 1)) != formats::float32) {
    site.refuse(codes::unsupported, "is supported with a stash_type of float32 only");
  }
  const Normalised all = normalise(x, first, site.real("epsilon", 1e-5F), true);
  const Value scale = broadcast(convert(site.input(1), x.element()), x.shape());
  return Values{convert(all.values * scale, site.input(1).element()),
                convert(all.inverse_deviation, formats::float32)};
}

Results skip_norm(const Site& site, bool is_simplified) {
  const Value x = widened(site.input_of_rank(0, 2, 3));
  const Value skipped = x + broadcast(widened(site.input(1)), x.shape());
  const Value total = with_bias(site, skipped, is_simplified ? 3 : 4);
  const Index last = x.rank() - 1;
  const Normalised all = normalise(total, last, site.real("epsilon", fused_epsilon), is_simplified);
  const Value scaled = all.values * widened(input_of_shape(site, 2, x.shape().from(last)));
  const ElementType type = site.input().element();
  return Values{convert(is_simplified ? scaled : with_bias(site, scaled, 3), type), all.mean,
                all.inverse_deviation, convert(total, type)};
}

/// `real` gives the numbers that a weight, or some rows of it, stand for.
Results embed_and_normalise(const Site& site, const std::optional<Value>& given_positions,
                            const std::function<Value(const Value&, std::size_t place)>& real,
                            const ElementType& type) {
  const Value ids = site.input_of_rank(0, 2, 2);
  const Shape tokens = ids.shape();
  const auto rows = [&](std::size_t place, const Value& indices) {
    return real(look_up(site.input_of_rank(place, 2, 2), 0, indices), place);
  };
  const Value words = rows(2, ids);
  const Value positions = given_positions ? *given_positions : iota(site.builder(), {tokens[1]}, 0);
  Value total = words + broadcast(rows(3, positions), words.shape());
  if (site.optional_input(1) || site.optional_input(4)) {
    total = total + rows(4, input_of_shape(site, 1, tokens));
  }
  const auto vector = [&](std::size_t place) {
    return real(input_of_shape(site, place, words.shape().from(2)), place);
  };
  const Value normalised = normalise(total, 2, site.real("epsilon", fused_epsilon), false).values;
  const Value scaled = normalised * vector(5);

  // The second output counts the ones in each row of the mask.
  const Value mask = site.optional_input(7)
                         ? input_of_shape(site, 7, tokens)
                         : broadcast(numbers(site.builder(), int32, {0}, {}), tokens);
  const Value lengths = sum(convert(compare(mask, "EQ", mask.number(1)), int32), {1});
  return Values{convert(scaled + vector(6), type), reshape(lengths, {tokens[0]}),
                convert(total, type)};
}

Results embedding_norm(const Site& site) {
  const auto real = [](const Value& weight, std::size_t) { return widened(weight); };
  return embed_and_normalise(site, site.optional_input(8), real, site.input(2).element());
}

/// The five weights are followed by the mask, their five scales and their five zero points.
Results quantised_embedding_norm(const Site& site) {
  const auto real = [&](const Value& codes, std::size_t place) {
    return dequantised({codes, site.scalar_input(place + 6), site.scalar_input(place + 11)});
  };
  return embed_and_normalise(site, std::nullopt, real, formats::float32);
}

}  // namespace

Rules normalisation_rules() {
  return {
      // ONNX Runtime defines this one in the standard domain.
      {"SimplifiedLayerNormalization",
       simplified_norm,
       {2, {{"axis"}, {"epsilon"}, {"stash_type"}}}},
      {"com.microsoft.EmbedLayerNormalization",
       embedding_norm,
       {9, {{"epsilon"}, {"mask_index_type"}}}},
      {"com.microsoft.QEmbedLayerNormalization",
       quantised_embedding_norm,
       {18, {{"epsilon"}, {"mask_index_type"}}}},
      {"com.microsoft.SkipLayerNormalization",
       [](const Site& site) { return skip_norm(site, false); },
       {5, {{"epsilon"}}}},
      {"com.microsoft.SkipSimplifiedLayerNormalization",
       [](const Site& site) { return skip_norm(site, true); },
       {4, {{"epsilon"}}}},
  };
}

}  // namespace ulpscope::onnx::microsoft
