#pragma once

// An output as rows of scores, one for each class.

#include <optional>
#include <span>
#include <vector>

#include "support/host.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// The rows of a tensor along one axis.
class Rows {
 public:
  Rows(const Tensor& tensor, Index axis);

  [[nodiscard]] Index count() const { return values_.element_count() / length_; }
  [[nodiscard]] std::span<const double> operator[](Index row) const;

  /// What `measure` gives for the number of each row. The host's threads share the rows.
  template <class Measure>
  [[nodiscard]] auto measure_each(const Measure& measure) const {
    constexpr std::size_t least_values = std::size_t{1} << 15;
    const auto rows = static_cast<std::size_t>(count());
    std::vector<decltype(measure(Index{}))> found(rows);
    const std::size_t parts = part_count(rows * static_cast<std::size_t>(length_), least_values);
    share_work(parts, [&](std::size_t part) {
      for (std::size_t row = part * rows / parts; row < (part + 1) * rows / parts; ++row) {
        found[row] = measure(static_cast<Index>(row));
      }
    });
    return found;
  }

 private:
  Index length_;
  /// Dense, with the axis last.
  Tensor values_;
};

/// Scores lie along the last axis of more than one element. With more than a batch and a sequence
/// before that, the output is a map, and they lie along its channels.
std::optional<Index> class_axis(const Shape& shape);

/// Whether the row is of probabilities that add up to 1.
bool is_distribution(std::span<const double> row);

bool lie_from_zero_to_one(std::span<const Tensor> tensors);

/// How far the greatest score stands above the middle one, leaving masked classes out.
double spread_of(std::span<const double> scores);

/// The first greatest score. A row with a NaN has `no_class`.
inline constexpr Index no_class = -1;
Index top_class(std::span<const double> scores);

/// What a plan did to one row.
struct RowChange {
  bool has_changed;
  /// Whether it changed although the reference's choice was clear.
  bool is_clear_change;
  /// The share of the probability that went to other classes: the total variation distance.
  double moved;
};

class Scores {
 public:
  /// `reference` has the output of each run. There are none where it has no `class_axis`.
  static std::optional<Scores> of(std::span<const Tensor> reference);

  [[nodiscard]] Index axis() const { return axis_; }
  [[nodiscard]] Index class_count() const { return class_count_; }

  /// Two scores are a near tie if they differ by less than `tie` of a typical spread.
  [[nodiscard]] std::vector<RowChange> compare(const Tensor& output, const Tensor& reference,
                                               double tie) const;

 private:
  [[nodiscard]] std::vector<double> probabilities(std::span<const double> row) const;
  [[nodiscard]] double moved_between(std::span<const double> row,
                                     std::span<const double> other) const;

  Index axis_ = 0;
  Index class_count_ = 0;
  bool are_probabilities_ = true;
  double spread_ = 0;
};

}  // namespace ulpscope
