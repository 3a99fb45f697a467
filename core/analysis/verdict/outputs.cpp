#include "analysis/verdict/outputs.hpp"

#include <limits>

#include "analysis/doubles.hpp"
#include "analysis/ulps.hpp"

namespace ulpscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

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

}  // namespace

double OutputQuality::correct_digits() const {
  return std::max(0.0, -std::log10(distance.relative_error()));
}

std::optional<double> OutputQuality::agreement() const {
  return decisions.transform(&Decisions::agreement);
}

std::optional<double> OutputQuality::cosine() const {
  return cosine_gaps.transform([](const RowSummary& gaps) { return 1 - gaps.mean; });
}

std::optional<double> OutputQuality::least_cosine() const {
  return cosine_gaps.transform([](const RowSummary& gaps) { return 1 - gaps.greatest; });
}

std::optional<double> OutputQuality::snr() const {
  const bool is_signal = kind == OutputKind::sound || kind == OutputKind::picture;
  return is_signal ? std::optional{in_decibels(distance.relative_error())} : std::nullopt;
}

double in_decibels(double relative_error) { return -20 * std::log10(relative_error); }

std::vector<OutputQuality> measure_outputs(const SampleOutputs& outputs, const Yardstick& yardstick,
                                           Limit limit, const Labels& labels) {
  std::vector<OutputQuality> qualities(yardstick.output_count());
  for (std::size_t output = 0; output < qualities.size(); ++output) {
    OutputQuality& quality = qualities[output];
    for (std::size_t sample = 0; sample < outputs.size(); ++sample) {
      measure_errors(yardstick.judged(outputs[sample][output], output, sample),
                     yardstick.reference(output)[sample], quality);
    }
    const Judgement judgement = yardstick.judge(output, outputs, limit);
    quality.damage = judgement.worst;
    quality.accuracy = labels.accuracy(output, outputs);
    quality.perplexity = labels.perplexity(output, outputs);
    quality.next_tokens = labels.next_tokens(output, outputs);
    quality.kind = yardstick.kind(output);
    if (quality.kind == OutputKind::scores) {
      quality.distance.allow_masks();
    }
    if (const auto divergences = yardstick.summarise(Damage::Kind::kl, output, outputs, limit)) {
      quality.kl = divergences->mean;
    }
    quality.cosine_gaps = yardstick.summarise(Damage::Kind::cosine, output, outputs, limit);
    // The classes of what may well be something else are told only where they count.
    const Damage::Kind worst = quality.damage.kind;
    const bool is_at_fault = !quality.damage.is_within_limit() &&
                             (worst == Damage::Kind::scores || worst == Damage::Kind::decisions);
    if (quality.kind == OutputKind::scores || quality.kind == OutputKind::classes ||
        quality.accuracy || is_at_fault ||
        yardstick.is_held_to(Damage::Kind::agreement, output, limit)) {
      quality.decisions = judgement.decisions;
    }
  }
  return qualities;
}

Damage worst_damage(const std::vector<OutputQuality>& outputs) {
  Damage worst = outputs.empty() ? Damage{} : outputs[0].damage;
  for (const OutputQuality& output : outputs) {
    keep_worse(worst, output.damage);
  }
  return worst;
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
