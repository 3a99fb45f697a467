// Norms. The variance is the mean of squared deviations, which cannot go negative.

#include "codecs/arrays/elementwise.hpp"
#include "codecs/arrays/reductions.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

Value deviation(const Site& site, const Value& variance) {
  return square_root(variance + variance.number(site.real("epsilon", 1e-5F)));
}

/// A vector with an entry for each channel, or in early opsets for each element of a sample.
Value per_channel(const Site& site, std::size_t place) {
  const Value x = site.input_of_rank(0, 2);
  const Value given = convert(site.input(place), x.element());
  if (given.shape() == x.shape().from(1)) {
    return given;
  }
  if (given.shape() != Shape{x.shape()[1]}) {
    site.refuse(codes::shape_mismatch, "of ", x.shape(), " needs the shape [", x.shape()[1],
                "] in its input number ", place + 1, ", but got ", given.shape());
  }
  return along(given, 1, x.rank());
}

Results batch_normalisation(const Site& site) {
  const bool is_training = site.opset() < 7 ? !site.flag("is_test") : site.flag("training_mode");
  if (is_training || site.wants_output(1)) {
    fail(error(codes::invalid_field, "BatchNormalization is supported for inference only")
             .with_fix("export the model after calling model.eval()"));
  }
  const Value centred = site.input() - per_channel(site, 3);
  const Value scaled = centred / deviation(site, per_channel(site, 4)) * per_channel(site, 1);
  return scaled + per_channel(site, 2);
}

Results instance_normalisation(const Site& site) {
  const Value x = site.input_of_rank(0, 3);
  const Indices axes = axes_from(2, x.rank());
  const Value centred = x - mean(x, axes);
  const Value scaled =
      centred / deviation(site, mean(centred * centred, axes)) * per_channel(site, 1);
  return scaled + per_channel(site, 2);
}

ElementType stash_type(const Site& site) { return element_type(site.integer("stash_type", 1)); }

/// The operand in the type of the statistics. Runtimes do not narrow float64, so neither does this.
Value stashed(const Site& site) {
  const Value x = site.input();
  return x.element() == formats::float64 ? x : convert(x, stash_type(site));
}

Indices normalised_axes(const Site& site) {
  const Index rank = site.input().rank();
  return axes_from(site.axis(site.integer("axis", -1), rank), rank);
}

Results layer_normalisation(const Site& site) {
  const Indices axes = normalised_axes(site);
  const Value x = stashed(site);
  const Value centre = mean(x, axes);
  const Value centred = x - centre;
  const Value inverse = make("inv", {deviation(site, mean(centred * centred, axes))});
  Value result = convert(centred * inverse, site.input().element()) * site.input(1);
  if (const auto bias = site.optional_input(2)) {
    result = result + *bias;
  }
  return Values{result, convert(centre, stash_type(site)), convert(inverse, stash_type(site))};
}

Results group_normalisation(const Site& site) {
  const Shape shape = site.input_of_rank(0, 2).shape();
  const Index groups = site.integer("num_groups");
  if (groups <= 0 || shape[1] % groups != 0) {
    site.refuse(codes::shape_mismatch, "cannot split ", counted(shape[1], "channel"), " into ",
                counted(groups, "group"));
  }
  const Value x =
      reshape(stashed(site), {shape[0], groups, shape.from(1).element_count() / groups});
  const Value centred = x - mean(x, {2});
  const Value normalised = reshape(centred / deviation(site, mean(centred * centred, {2})), shape);
  const auto parameter = [&](std::size_t place) {
    // Before opset 21, each group had one scale and one bias.
    if (site.opset() >= 21 || site.input(place).shape() != Shape{groups}) {
      return per_channel(site, place);
    }
    const Value by_group = broadcast(along(site.input(place), 0, 2), {groups, shape[1] / groups});
    return along(by_group, 1, shape.rank());
  };
  const Value scaled = convert(normalised, site.input().element()) * parameter(1);
  return scaled + parameter(2);
}

Results rms_normalisation(const Site& site) {
  const Value x = stashed(site);
  const Value scale = site.input(1);
  const Value normalised = x / deviation(site, mean(x * x, normalised_axes(site)));
  return convert(convert(normalised, site.input().element()), scale.element()) * scale;
}

/// A line of zeros stays as it is.
Results lp_normalisation(const Site& site) {
  const Value x = widened(site.input());
  const Indices axes{site.axis(site.integer("axis", -1), x.rank())};
  const Index p = site.integer("p", 2);
  if (p != 1 && p != 2) {
    site.refuse(codes::invalid_attribute, "needs a p of 1 or 2, but got ", p);
  }
  const Value scaled = x / scale_over(x, axes);
  const Value norm = root_of_powers(scaled, static_cast<double>(p),
                                    [&](const Value& terms) { return sum(terms, axes); });
  // Unless all are zero, the greatest element is now 1.
  return convert(scaled / maximum(norm, x.number(1)), site.input().element());
}

Results mean_variance_normalisation(const Site& site) {
  const Value x = widened(site.input());
  const Indices written = site.list("axes", Indices{0, 2, 3});
  const Indices axes = written.empty() ? indices_below(x.rank()) : site.axes(written, x.rank());
  const Value centred = x - mean(x, axes);
  const Value spread = square_root(mean(centred * centred, axes));
  return convert(centred / (spread + x.number(site.real("epsilon", 1e-9F))),
                 site.input().element());
}

}  // namespace

Rules normalisation_rules() {
  return {
      {"BatchNormalization",
       batch_normalisation,
       {5,
        {{"epsilon"}, {"is_test", 1, 6}, {"momentum"}, {"spatial", 1, 8}, {"training_mode", 14}}}},
      {"GroupNormalization",
       group_normalisation,
       {3, {{"epsilon"}, {"num_groups"}, {"stash_type", 21}}}},
      {"InstanceNormalization", instance_normalisation, {3, {{"epsilon"}}}},
      {"LayerNormalization", layer_normalisation, {3, {{"axis"}, {"epsilon"}, {"stash_type"}}}},
      {"LpNormalization", lp_normalisation, {1, {{"axis"}, {"p"}}}},
      {"MeanVarianceNormalization", mean_variance_normalisation, {1, {{"axes"}, {"epsilon", 29}}}},
      {"RMSNormalization", rms_normalisation, {2, {{"axis"}, {"epsilon"}, {"stash_type"}}}},
  };
}

}  // namespace ulpscope::onnx
