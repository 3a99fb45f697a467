#include "tensor/contraction.hpp"

#include <array>

#include "tensor/operation.hpp"
#include "tensor/storage.hpp"

namespace ulpscope {
namespace {

Contraction::Operand locate(const Tensor& tensor, Index batch_rank, Index term_rank) {
  const Layout& layout = tensor.layout();
  const Index first_term = tensor.rank() - term_rank;
  Layout batches = layout.between(0, batch_rank);
  batches.offset = layout.offset;
  return {tensor.storage(), batches.positions(), layout.between(batch_rank, first_term).positions(),
          layout.between(first_term, tensor.rank()).positions()};
}

/// The order is part of the result.
Word dot(const Contraction& contraction, std::ptrdiff_t lhs_line, std::ptrdiff_t rhs_line,
         Flags& flags) {
  const auto& [type, lhs, rhs] = contraction;
  const std::size_t size = type.word_size();
  Word sum;
  for (std::size_t term = 0; term < lhs.terms.size(); ++term) {
    const std::array factors{
        load_word(lhs.storage, size, static_cast<std::size_t>(lhs_line + lhs.terms[term])),
        load_word(rhs.storage, size, static_cast<std::size_t>(rhs_line + rhs.terms[term]))};
    const Rounded product = apply_exactly(Operation::multiply, type, factors);
    const Rounded next = apply_exactly(Operation::add, type, std::array{sum, product.word});
    flags |= product.flags | next.flags;
    sum = next.word;
  }
  // Hardware does not keep track of which NaN won, so the fast kernels could not repeat it.
  return type.is_float() && type.format().is_nan(sum) ? type.format().default_nan() : sum;
}

}  // namespace

Contraction::Contraction(const Tensor& left, const Tensor& right, Index batch_rank, Index term_rank)
    : type{left.element_type()},
      lhs{locate(left, batch_rank, term_rank)},
      rhs{locate(right, batch_rank, term_rank)} {}

void contract_exactly(const Contraction& contraction, std::byte* result, Flags& flags) {
  const auto& [type, lhs, rhs] = contraction;
  std::size_t index = 0;
  for (std::size_t batch = 0; batch < lhs.batches.size(); ++batch) {
    for (const std::ptrdiff_t row : lhs.lines) {
      for (const std::ptrdiff_t column : rhs.lines) {
        const Word sum =
            dot(contraction, lhs.batches[batch] + row, rhs.batches[batch] + column, flags);
        store_word(result, type.word_size(), index++, sum);
      }
    }
  }
}

}  // namespace ulpscope
