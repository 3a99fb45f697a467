#pragma once

// What there is to choose: a model's weights, the formats on offer, and the plan and the size of
// any assignment of those to these.

#include <string>
#include <vector>

#include "analysis/weight_storage.hpp"
#include "tasks/weight_formats/frontier.hpp"

namespace ulpscope::weight_formats {

struct WeightFormat {
  /// As it was typed.
  std::string name;
  Quantisation quantisation;
};

/// Each is what may follow `weights=` in a plan. It throws `ArgumentError`.
std::vector<WeightFormat> parse_formats(const std::vector<std::string>& names);

/// Weights that take one format together, because a node of the file reads them all.
struct TunedWeight {
  std::string name;
  Index count = 0;
  std::vector<OriginId> readers;
  /// By format.
  std::vector<double> bytes;
};

class Choices {
 public:
  /// In an assignment, for a weight that is left as the plan has it.
  static constexpr std::uint8_t untouched = 255;

  /// The program must outlive it. Weights that only kept nodes read are left out. It throws
  /// `ArgumentError` if none is left.
  Choices(const Program& program, Plan plan, std::vector<WeightFormat> formats);

  [[nodiscard]] const std::vector<WeightFormat>& formats() const { return formats_; }
  /// In the order computed.
  [[nodiscard]] const std::vector<TunedWeight>& weights() const { return weights_; }

  [[nodiscard]] Assignment all_in(std::size_t format) const;
  [[nodiscard]] Assignment smallest() const;

  [[nodiscard]] Plan plan_of(const Assignment& assignment) const;
  /// Of all the model's constants and weights.
  [[nodiscard]] double bytes_of(const Assignment& assignment) const;

 private:
  void gather_weights();

  const Program& program_;
  Plan plan_;
  Treatments treatments_;
  std::vector<WeightFormat> formats_;
  std::vector<ReadWeight> stored_;
  /// By place in `stored_`: that in `weights_`, if it is tuned.
  std::vector<std::optional<std::size_t>> owners_;
  std::vector<TunedWeight> weights_;
  /// By origin.
  std::vector<bool> reads_table_;
};

}  // namespace ulpscope::weight_formats
