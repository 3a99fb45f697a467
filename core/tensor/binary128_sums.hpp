#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "number/flags.hpp"
#include "tensor/contraction.hpp"

namespace ulpscope {

/// Sums of a float128 contraction, under the default settings, in the compiler's own binary128.
/// That reports no flags, so it takes only the sums that can raise no new one.
class Binary128Sums {
 public:
  /// The contraction must outlive it.
  explicit Binary128Sums(const Contraction& contraction);

  /// The element with this row-major index. There is never one if the compiler lacks the type.
  [[nodiscard]] std::optional<Word> compute(std::size_t element, Flags raised) const;

 private:
  /// A line's magnitudes are below 2^top, and whole multiples of 2^grain.
  struct Span {
    int top;
    int grain;
  };

  static std::vector<Span> spans_of(const Contraction::Operand& operand);

  const Contraction& contraction_;
  /// By batch, then by line.
  std::vector<Span> left_;
  std::vector<Span> right_;
};

}  // namespace ulpscope
