// Windows and mel filters. Each element is computed in float64, and rounded once.

#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/signals/angles.hpp"

namespace ulpscope::onnx {
namespace {

Value in_stated_type(const Site& site, const Value& x) {
  return convert(x, element_type(site.integer("output_datatype", 1)));
}

Index known_count(const Site& site, std::size_t place, std::string_view name, Index least) {
  const Indices count = site.scalar_input(place).known_integers();
  site.require_list(name, count, 1, least);
  return count[0];
}

/// The sum of `shares[k]` cos(2π k n / period).
Value cosine_window(const Site& site, const std::vector<double>& shares) {
  const Index size = known_count(site, 0, "size", 0);
  const Index period = site.flag("periodic", true) ? size : size - 1;
  return in_stated_type(
      site, beyond_plans({iota(site.builder(), {size}, 0)}, [&](const Values& place) {
        Value total = numbers(place[0].builder(), formats::float64, {shares[0]}, {});
        for (std::size_t k = 1; k < shares.size(); ++k) {
          const Value wave =
              of_turns("cos", place[0] * place[0].number(static_cast<double>(k)), period);
          total = total + (wave * wave.number(shares[k]));
        }
        return total;
      }));
}

Results hamming_window(const Site& site) {
  if (site.opset() < 29) {
    return cosine_window(site, {25.0 / 46, -21.0 / 46});
  }
  return cosine_window(site, {site.real("alpha", 0.54F), -site.real("beta", 0.46F)});
}

/// The bins of the corners of the triangles, which are evenly spaced in log(1 + f / 700).
Value mel_corners(const Site& site, Index count, Index dft_length) {
  const auto rate = static_cast<double>(known_count(site, 2, "sample_rate", 1));
  const double low = site.scalar_input(3).known_numbers()[0];
  const double high = site.scalar_input(4).known_numbers()[0];
  const bool are_frequencies = low >= 0 && high >= 0;
  if (!are_frequencies) {
    site.refuse(codes::invalid_attribute, "needs edges of 0 Hz or more");
  }
  return beyond_plans({iota(site.builder(), {count}, 0)}, [&](const Values& corner) {
    const Value steps = convert(corner[0], formats::float64);
    const Value first = make("ulpscope.log1p", {steps.number(low / 700)});
    const Value span = make("ulpscope.log1p", {steps.number(high / 700)}) - first;
    const Value pitch = first + (steps * (span / steps.number(static_cast<double>(count))));
    const Value growth = make("ulpscope.expm1", {pitch});
    return round_down(growth * steps.number(700 * static_cast<double>(dft_length + 1) / rate));
  });
}

Results mel_weights(const Site& site) {
  const Index bands = known_count(site, 0, "num_mel_bins", 0);
  const Index dft_length = known_count(site, 1, "dft_length", 0);
  const Value corners = mel_corners(site, bands + 2, dft_length);
  const Values operands{iota(site.builder(), {(dft_length / 2) + 1, 1}, 0),
                        slice(corners, 0, 0, bands), slice(corners, 0, 1, bands),
                        slice(corners, 0, 2, bands)};
  return in_stated_type(site, beyond_plans(operands, [](const Values& scalars) {
                          const Value bin = convert(scalars[0], formats::float64);
                          const Value& peak = scalars[2];
                          const Value one = bin.number(1);
                          const Value foot =
                              select(compare(bin, "LT", peak), scalars[1], scalars[3]);
                          const Value width = maximum(absolute(foot - peak), one);
                          const Value fall = absolute(bin - peak) / width;
                          return one - minimum(fall, one);
                        }));
}

}  // namespace

Rules spectral_filter_rules() {
  const Schema window{1, {{"output_datatype"}, {"periodic"}}};
  return {
      {"BlackmanWindow", [](const Site& site) { return cosine_window(site, {0.42, -0.5, 0.08}); },
       window},
      {"HammingWindow",
       hamming_window,
       {1, {{"alpha", 29}, {"beta", 29}, {"output_datatype"}, {"periodic"}}}},
      {"HannWindow", [](const Site& site) { return cosine_window(site, {0.5, -0.5}); }, window},
      {"MelWeightMatrix", mel_weights, {5, {{"output_datatype"}}}},
  };
}

}  // namespace ulpscope::onnx
