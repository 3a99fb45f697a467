#pragma once

// The cuts that may show a fault. Only a run can tell which of them does.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/cause.hpp"
#include "analysis/extract/part.hpp"

namespace ulpscope::extract {

struct Candidate {
  Part part;
  /// Such as "[0, 3, :] of `attn/Softmax`". It is empty if the tensors are whole.
  std::string piece;
};

using Candidates = std::vector<Candidate>;

/// One sample under one plan. All of these must outlive it.
struct Scene {
  const Program& program;
  std::span<const Tensor> arguments;
  const Planned& planned;
  const Planned& reference;
  double limit;
  bool keeps_tensors_whole;
};

/// The outline cut down to its worst element, to the row of that, and not at all.
Outcome<Candidates> candidates_for(const Scene& scene, const Outline& outline);

/// Hands out ever larger cuts around a cause, which has a node.
class Widening {
 public:
  Widening(const Scene& scene, const Cause& cause) : scene_{scene}, cause_{cause} {}

  /// The best first. The first round leads from the cause to where it shows, and the last holds the
  /// whole model. After that there is no result.
  std::optional<Candidates> next_round();

 private:
  [[nodiscard]] Outline outline_to(OriginId end, int reach) const;
  [[nodiscard]] NodeId first_damaged(OriginId origin) const;
  void add(const Outline& outline, Candidates& round);

  const Scene& scene_;
  const Cause& cause_;
  int reach_ = 0;
  bool is_exhausted_ = false;
  std::vector<Outline> handed_out_;
};

}  // namespace ulpscope::extract
