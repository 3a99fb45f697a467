#include "tasks/weight_formats/harms.hpp"

#include <algorithm>

#include "support/lists.hpp"

namespace ulpscope::weight_formats {
namespace {

/// Weights that can save no more than this share of the size between them are not worth a run.
constexpr double negligible_share = 0.002;
/// An estimate of this share of a format's whole harm is replaced by a run.
constexpr double weighty_share = 0.25;

std::vector<bool> find_negligible(const std::vector<TunedWeight>& weights, std::size_t safest) {
  const auto saving = [&](Index place) {
    return weights[place].bytes[safest] - std::ranges::min(weights[place].bytes);
  };
  double spare = 0;
  for (const TunedWeight& weight : weights) {
    spare += negligible_share * std::ranges::min(weight.bytes);
  }
  Indices order = indices_below(std::ssize(weights));
  std::ranges::stable_sort(order, {}, saving);
  std::vector<bool> is_negligible(weights.size());
  for (const Index place : order) {
    spare -= saving(place);
    is_negligible[place] = spare >= 0;
  }
  return is_negligible;
}

/// The other formats are priced out.
std::vector<Option> only_option(const std::vector<double>& bytes, std::size_t format) {
  std::vector<Option> options(bytes.size(), {bytes[format], HUGE_VAL});
  options[format] = {bytes[format], 0};
  return options;
}

}  // namespace

std::optional<std::vector<std::vector<Option>>> estimate_harms(const Choices& choices,
                                                               const std::vector<double>& uniform,
                                                               std::uint8_t rest,
                                                               const Probe& probe) {
  const std::optional<double> floor = probe(choices.all_in(rest));
  if (!floor) {
    return std::nullopt;
  }
  const auto above_floor = [&](double harm) { return std::max(harm - *floor, 0.0); };
  const auto harm_alone = [&](std::size_t weight, std::size_t format) {
    Assignment assignment = choices.all_in(rest);
    assignment[weight] = static_cast<std::uint8_t>(format);
    return probe(assignment).transform(above_floor);
  };
  const std::vector<double> wholes = mapped(uniform, above_floor);
  const auto safest = static_cast<std::size_t>(std::ranges::min_element(uniform) - uniform.begin());
  const std::vector<bool> is_negligible = find_negligible(choices.weights(), safest);
  const Assignment smallest = choices.smallest();

  std::vector<std::vector<Option>> options;
  for (std::size_t weight = 0; weight < smallest.size(); ++weight) {
    const std::vector<double>& bytes = choices.weights()[weight].bytes;
    if (is_negligible[weight]) {
      options.push_back(only_option(bytes, safest));
      continue;
    }
    std::vector<Option>& own = options.emplace_back();
    const std::size_t tried = smallest[weight];
    const std::optional<double> measured = harm_alone(weight, tried);
    if (!measured) {
      return std::nullopt;
    }
    // A weight is taken to have the same share of the harm in every format.
    const double share = wholes[tried] > 0 ? *measured / wholes[tried] : 0;
    for (std::size_t format = 0; format < bytes.size(); ++format) {
      const bool is_worth_a_run = share >= weighty_share && format != safest;
      const std::optional<double> harm = format == tried  ? measured
                                         : is_worth_a_run ? harm_alone(weight, format)
                                                          : share * wholes[format];
      if (!harm) {
        return std::nullopt;
      }
      own.push_back({bytes[format], *harm});
    }
  }
  return options;
}

}  // namespace ulpscope::weight_formats
