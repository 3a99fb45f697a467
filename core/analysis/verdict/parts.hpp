#pragma once

// One norm over a whole output is filled by its largest values. So each sample and each channel is
// also measured by its own size.

#include <optional>
#include <span>
#include <vector>

#include "analysis/verdict/damage.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// The slices of one output along one axis.
class Parts {
 public:
  /// `reference` has the output of each run, and each holds `batch` samples along its first axis.
  static Parts samples(std::span<const Tensor> reference, Index batch, bool are_probabilities);
  /// Absent where the slices are too many and too thin to be channels, as in a waveform.
  static std::optional<Parts> channels(std::span<const Tensor> reference, Index axis,
                                       bool are_probabilities);

  [[nodiscard]] Damage::Kind kind() const { return kind_; }
  [[nodiscard]] Index axis() const { return axis_; }

  /// The error of each part over the runs from `first` on, with the limit that it has when the
  /// whole has this one.
  [[nodiscard]] std::vector<Damage> measure(std::span<const Tensor> outputs,
                                            std::span<const Tensor> reference, std::size_t first,
                                            double limit) const;

 private:
  Parts(Damage::Kind kind, Index axis, Index extent, Index stride)
      : kind_{kind}, axis_{axis}, extent_{extent}, stride_{stride} {}

  void find_scales(std::span<const Tensor> reference, bool are_probabilities);
  [[nodiscard]] Index first_part(std::size_t run) const;

  /// Tells the part of each element of a run in turn.
  class Cursor;

  Damage::Kind kind_;
  Index axis_;
  /// How many parts one run has, and how many elements in a row belong to one.
  Index extent_;
  Index stride_;
  /// By part: the size of a value, to which its errors are relative.
  std::vector<double> scales_;
  /// How many times the limit of the whole a part may be off.
  double allowance_ = 1;
};

}  // namespace ulpscope
