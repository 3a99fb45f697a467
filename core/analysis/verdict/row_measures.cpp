#include "analysis/verdict/row_measures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/distance.hpp"
#include "number/cast.hpp"

namespace ulpscope {
namespace {

double least_positive(const Format& format) {
  return std::max(scalar::to_double(format, Word{1}), 0x1p-1074);
}

/// One outcome's part of a divergence. A `q` stored as zero may have been anything below `least`.
double divergence_term(double p, double q, double least) {
  q = q <= 0 ? std::min(p, least) : q;
  return p == 0 ? q : (p * (std::log(p) - std::log(q))) - p + q;
}

/// The sum of the divergences of so many choices between yes and no.
double bernoulli_divergence(std::span<const double> found, std::span<const double> wanted,
                            const Format& format) {
  const double least = least_positive(format);
  const double lost_beside_one = std::ldexp(1, -format.precision() - 1);
  double sum = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    sum += divergence_term(wanted[i], found[i], least) +
           divergence_term(1 - wanted[i], 1 - found[i], lost_beside_one);
  }
  return sum;
}

double length_of(std::span<const double> row) {
  Norm norm;
  for (const double value : row) {
    norm.add(value);
  }
  return norm.value();
}

/// Half the squared distance of the two unit vectors, which keeps the digits that 1 - cos loses.
double cosine_gap(std::span<const double> row, std::span<const double> other) {
  const double length = length_of(row);
  const double other_length = length_of(other);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::ranges::all_of(row, is_finite) || !std::ranges::all_of(other, is_finite)) {
    return HUGE_VAL;
  }
  if (length == 0 || other_length == 0) {
    return length == other_length ? 0 : 1;
  }
  double squares = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const double step = (row[i] / length) - (other[i] / other_length);
    squares += step * step;
  }
  return std::min(squares / 2, 2.0);
}

}  // namespace

std::optional<Index> row_axis(const Shape& shape) {
  Index rank = shape.rank();
  while (rank > 0 && shape[rank - 1] == 1) {
    --rank;
  }
  const bool is_column = rank == 1 && shape.rank() > 1;
  if (rank == 0 || is_column || shape.element_count() == 0) {
    return std::nullopt;
  }
  return rank - 1;
}

Distributions Distributions::of(std::span<const Tensor> reference, Index axis) {
  for (const Tensor& run : reference) {
    const Rows rows{run, axis};
    for (Index row = 0; row < rows.count(); ++row) {
      if (!is_distribution(rows[row])) {
        return {axis, false};
      }
    }
  }
  return {axis, true};
}

std::vector<double> Distributions::logarithms(std::span<const double> row,
                                              const Format& format) const {
  std::vector<double> logits{std::from_range, row};
  if (are_probabilities) {
    const double least = least_positive(format);
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    const double log_sum = std::log(sum <= 0 ? 1 : sum);
    for (double& logit : logits) {
      logit = std::log(logit < least ? least : logit) - log_sum;
    }
    return logits;
  }
  const double top = std::ranges::max(logits);
  double total = 0;
  for (double& logit : logits) {
    logit -= top;
    total += std::exp(logit);
  }
  const double log_total = std::log(total);
  for (double& logit : logits) {
    logit -= log_total;
  }
  return logits;
}

double Distributions::divergence(std::span<const double> found, const Format& format,
                                 std::span<const double> wanted,
                                 const Format& wanted_format) const {
  const std::vector<double> log_q = logarithms(found, format);
  const std::vector<double> log_p = logarithms(wanted, wanted_format);
  double sum = 0;
  for (std::size_t i = 0; i < log_p.size(); ++i) {
    if (are_probabilities && found[i] == 0 && log_p[i] < log_q[i]) {
      continue;
    }
    // The p and the q each add up to 1, and with them no term is negative.
    const double p = std::exp(log_p[i]);
    sum += (p == 0 ? 0 : p * (log_p[i] - log_q[i])) - p + std::exp(log_q[i]);
  }
  return sum;
}

std::vector<double> Distributions::divergences(const Tensor& output,
                                               const Tensor& reference) const {
  // The reference is measured too.
  if (output.storage() == reference.storage() && output == reference) {
    return std::vector<double>(output.element_count() / output.shape()[axis]);
  }
  const Rows found{output, axis};
  const Rows wanted{reference, axis};
  return found.measure_each([&](Index row) {
    const Format& format = output.element_type().format();
    const double sum = are_independent ? bernoulli_divergence(found[row], wanted[row], format)
                                       : divergence(found[row], format, wanted[row],
                                                    reference.element_type().format());
    return std::isnan(sum) ? HUGE_VAL : std::max(sum, 0.0);
  });
}

std::vector<double> cosine_gaps(const Tensor& output, const Tensor& reference, Index axis) {
  const Rows found{output, axis};
  const Rows wanted{reference, axis};
  return found.measure_each([&](Index row) { return cosine_gap(found[row], wanted[row]); });
}

}  // namespace ulpscope
