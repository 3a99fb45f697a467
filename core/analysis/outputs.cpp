#include "analysis/outputs.hpp"

#include <limits>

#include "analysis/doubles.hpp"
#include "analysis/ulps.hpp"

namespace ulpscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Index no_class = -1;

/// Scores lie along the last axis of more than one element, with at most a batch and a sequence
/// before it. With more axes the output is taken for an image.
std::optional<Index> class_count(const TensorType& type) {
  constexpr Index most_axes = 3;
  Index rank = type.shape.rank();
  while (rank > 0 && type.shape[rank - 1] == 1) {
    --rank;
  }
  // A column, as of a regression, has one score for each of its rows.
  const bool is_column = rank == 1 && type.shape.rank() > 1;
  const bool has_scores = type.element.is_float() && rank > 0 && rank <= most_axes && !is_column;
  return has_scores && type.shape.element_count() > 0 ? std::optional{type.shape[rank - 1]}
                                                      : std::nullopt;
}

/// The first greatest score of each row of each sample. A row with a NaN has no class.
Indices top_classes(const SampleOutputs& outputs, std::size_t output, Index classes) {
  Indices tops;
  Index place = 0;
  double best = 0;
  const auto visit = [&](double score) {
    if (place == 0) {
      tops.push_back(0);
      best = score;
    }
    if (std::isnan(score) || score > best) {
      tops.back() = std::isnan(score) ? no_class : place;
      best = score;
    }
    place = (place + 1) % classes;
  };
  for (const auto& sample : outputs) {
    for_each_double(visit, as_doubles(sample[output]));
  }
  return tops;
}

double share_equal(const Indices& found, const Indices& wanted) {
  double equal = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    equal += static_cast<double>(found[i] == wanted[i] && found[i] != no_class);
  }
  return equal / static_cast<double>(found.size());
}

void measure_errors(const Tensor& tensor, const Tensor& reference, OutputQuality& quality) {
  const bool is_float = tensor.element_type().is_float();
  const Format format = is_float ? tensor.element_type().format() : formats::float64;
  double ulps = quality.largest_ulps.value_or(0);
  for_each_difference(tensor, reference, [&](double x, double y, double gap) {
    quality.distance.add(x, y, gap);
    if (std::isfinite(gap) && gap != 0) {
      quality.largest_error = std::max(quality.largest_error, std::abs(gap));
      ulps = std::max(ulps, in_ulps(std::abs(gap), y, format));
    }
  });
  if (quality.distance.mismatches() > 0) {
    quality.largest_error = ulps = infinity;
  }
  quality.largest_ulps = is_float ? std::optional{ulps} : std::nullopt;
}

Indices classes_in(const Tensor& labels) {
  Indices classes;
  for_each_double(
      [&](double label) { classes.push_back(static_cast<Index>(std::min(label, 0x1p53))); },
      as_doubles(labels));
  return classes;
}

}  // namespace

double OutputQuality::correct_digits() const {
  return std::max(0.0, -std::log10(distance.relative_error()));
}

std::vector<OutputQuality> measure_outputs(const SampleOutputs& outputs,
                                           const SampleOutputs& reference,
                                           const std::optional<Tensor>& labels) {
  std::vector<OutputQuality> qualities(reference[0].size());
  for (std::size_t output = 0; output < qualities.size(); ++output) {
    OutputQuality& quality = qualities[output];
    for (std::size_t sample = 0; sample < outputs.size(); ++sample) {
      measure_errors(outputs[sample][output], reference[sample][output], quality);
    }
    if (const auto classes = class_count(reference[0][output].type())) {
      const Indices tops = top_classes(outputs, output, *classes);
      quality.top_agreement = share_equal(tops, top_classes(reference, output, *classes));
      if (labels && labels->element_count() == std::ssize(tops)) {
        quality.accuracy = share_equal(tops, classes_in(*labels));
      }
    }
  }
  return qualities;
}

double overall_error(const std::vector<OutputQuality>& outputs) {
  double largest = 0;
  for (const OutputQuality& output : outputs) {
    largest = std::max(largest, output.distance.relative_error());
  }
  return largest;
}

bool are_finite(const std::vector<OutputQuality>& outputs) {
  return std::ranges::all_of(outputs, &Distance::is_finite, &OutputQuality::distance);
}

}  // namespace ulpscope
