#include "analysis/verdict/scores.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/doubles.hpp"
#include "analysis/verdict/median.hpp"
#include "analysis/verdict/row_measures.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// Logits seldom spread further. Values that do, such as coordinates, are scaled down to it, since
/// a softmax would make much of their last digits.
constexpr double widest_logits = 16;

/// Below this lie the classes that are masked: those beyond a wide empty band under the contenders,
/// or else those with a huge negative score.
double mask_level(std::span<const double> scores, double top) {
  constexpr double highest_mask = -5000;
  const auto count_within = [&](double reach) {
    return std::ranges::count_if(scores, [&](double score) { return score >= top - reach; });
  };
  const auto contenders = count_within(widest_logits);
  if (contenders > 1 && contenders == count_within(3 * widest_logits)) {
    return top - widest_logits;
  }
  return std::min(highest_mask, -4 * std::abs(top));
}

}  // namespace

Rows::Rows(const Tensor& tensor, Index axis)
    : length_{tensor.shape()[axis]},
      values_{as_doubles(move_axis(tensor, axis, tensor.rank() - 1)).dense()} {}

std::span<const double> Rows::operator[](Index row) const {
  const auto* const values = reinterpret_cast<const double*>(values_.bytes().data());
  return {values + (row * length_), static_cast<std::size_t>(length_)};
}

std::optional<Index> class_axis(const Shape& shape) {
  constexpr Index most_axes = 3;
  const std::optional<Index> last = row_axis(shape);
  if (!last || *last < most_axes) {
    return last;
  }
  return shape[1] > 1 ? std::optional<Index>{1} : std::nullopt;
}

bool is_distribution(std::span<const double> row) {
  // A reference may be as narrow as bfloat16.
  constexpr double slack = 0.01;
  return std::ranges::min(row) >= 0 &&
         std::abs(std::accumulate(row.begin(), row.end(), 0.0) - 1) < slack;
}

bool lie_from_zero_to_one(std::span<const Tensor> tensors) {
  return std::ranges::all_of(tensors, [](const Tensor& tensor) {
    bool are_shares = true;
    for_each_double([&](double x) { are_shares &= x >= 0 && x <= 1; }, as_doubles(tensor));
    return are_shares;
  });
}

double spread_of(std::span<const double> scores) {
  const Index top = top_class(scores);
  if (top == no_class || !std::isfinite(scores[top])) {
    return 0;
  }
  const double floor = mask_level(scores, scores[top]);
  std::vector<double> open{std::from_range, scores};
  std::erase_if(open, [&](double score) { return score < floor; });
  return scores[top] - median(std::move(open));
}

Index top_class(std::span<const double> scores) {
  const bool has_nan = std::ranges::any_of(scores, [](double score) { return std::isnan(score); });
  return has_nan ? no_class : std::ranges::max_element(scores) - scores.begin();
}

std::optional<Scores> Scores::of(std::span<const Tensor> reference) {
  const auto axis = class_axis(reference[0].shape());
  if (!axis) {
    return std::nullopt;
  }
  Scores scores;
  scores.axis_ = *axis;
  scores.class_count_ = reference[0].shape()[*axis];
  std::vector<double> spreads;
  for (const Tensor& run : reference) {
    const Rows rows{run, *axis};
    for (Index row = 0; row < rows.count(); ++row) {
      scores.are_probabilities_ = scores.are_probabilities_ && is_distribution(rows[row]);
    }
    spreads.append_range(rows.measure_each([&](Index row) { return spread_of(rows[row]); }));
  }
  scores.spread_ = median(std::move(spreads));
  return scores;
}

std::vector<double> Scores::probabilities(std::span<const double> row) const {
  std::vector<double> shares{std::from_range, row};
  if (are_probabilities_) {
    return shares;
  }
  const double temperature = std::max(1.0, spread_ / widest_logits);
  const double top = std::ranges::max(row);
  double total = 0;
  for (double& share : shares) {
    share = std::exp((share - top) / temperature);
    total += share;
  }
  for (double& share : shares) {
    share /= total;
  }
  return shares;
}

double Scores::moved_between(std::span<const double> row, std::span<const double> other) const {
  const std::vector<double> shares = probabilities(row);
  const std::vector<double> other_shares = probabilities(other);
  double moved = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    moved += std::abs(shares[i] - other_shares[i]) / 2;
  }
  return moved;
}

std::vector<RowChange> Scores::compare(const Tensor& output, const Tensor& reference,
                                       double tie) const {
  const Rows found{output, axis_};
  const Rows wanted{reference, axis_};
  // However close all the scores are, two that a softmax makes nearly equal are a tie.
  const double near = tie * std::max(spread_, are_probabilities_ ? 0 : 1.0);
  // The reference is judged too, and nothing moves there.
  const bool is_reference = output.storage() == reference.storage() && output == reference;
  return found.measure_each([&](Index row) -> RowChange {
    const Index top = top_class(found[row]);
    const Index right = top_class(wanted[row]);
    const double moved = is_reference ? 0 : moved_between(found[row], wanted[row]);
    if (top == no_class || right == no_class) {
      return {true, top != right, 0};
    }
    const double best = wanted[row][right];
    const bool is_tie =
        best - wanted[row][top] <= (are_probabilities_ ? std::max(near, tie * best) : near);
    return {top != right, top != right && !is_tie, std::isnan(moved) ? 0 : moved};
  });
}

}  // namespace ulpscope
