#include "tensor/contraction.hpp"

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

}  // namespace

Contraction::Contraction(const Tensor& left, const Tensor& right, Index batch_rank, Index term_rank)
    : type{left.element_type()},
      lhs{locate(left, batch_rank, term_rank)},
      rhs{locate(right, batch_rank, term_rank)} {}

Contraction::Starts Contraction::starts_of(std::size_t element) const {
  const std::size_t line = element / rhs.lines.size();
  const std::size_t batch = line / lhs.lines.size();
  return {lhs.batches[batch] + lhs.lines[line % lhs.lines.size()],
          rhs.batches[batch] + rhs.lines[element % rhs.lines.size()]};
}

}  // namespace ulpscope
