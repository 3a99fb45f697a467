#pragma once

// A log of what an `Arithmetic` computed, from which the history of any one element can be told.
// Each result is tagged, element by element, and tags follow their words through views and copies.

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "tensor/aligned_block.hpp"
#include "tensor/scalar_operation.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// An element of one entry of a recording.
struct Tag {
  std::size_t entry;
  Index element;

  friend auto operator<=>(const Tag&, const Tag&) = default;
};

/// The longest run of terms that a running sum did not notice.
struct Stall {
  /// The first of them.
  Index term;
  Element sum;
  /// Zeros are not counted.
  Index lost_terms;
};

class Recording {
 public:
  /// How one element came about.
  struct Story {
    std::vector<ScalarStep> steps;
    /// The tagged elements that went into it. The terms of a sum are in its steps instead.
    std::vector<Tag> sources;
    /// Those of the first few terms of a sum of products, for who wants to know how they were made.
    std::vector<Tag> factors;
    /// From the middle of a long sum.
    Index omitted_steps = 0;
    std::optional<Stall> stall;
    /// Of a sum on a device.
    std::optional<AlignedBlock> block;
  };
  /// Takes a row-major index. It is empty for a tensor that came from outside.
  using Teller = std::function<Story(Index)>;

  /// Gives the tensor back tagged as the next entry.
  Tensor add(const Tensor& tensor, Teller teller);

  [[nodiscard]] std::size_t size() const { return tellers_.size(); }
  [[nodiscard]] Story tell(const Tag& tag) const;

  /// No result means that the element is a constant of some formula.
  static std::optional<Tag> tag_of(const Tensor& tensor, Index element);

 private:
  std::vector<Teller> tellers_;
};

}  // namespace ulpscope
