// The part of `Arithmetic` that puts work off until a piece of its result is wanted.

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "tensor/arithmetic.hpp"
#include "tensor/pieces.hpp"
#include "tensor/supplier.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

const Supplier& first_supplier(std::span<const Tensor> operands) {
  return *std::ranges::find_if(operands, &Tensor::is_deferred)->supplier();
}

/// So many rows that no operand has to make more than it is asked for.
Index rows_in_grain(std::span<const Tensor> operands, Index multiple) {
  Index rows = 1;
  for (const Tensor& operand : operands) {
    const Index stride = std::abs(operand.layout().strides[0]);
    if (operand.is_deferred() && stride > 0) {
      rows = std::max(rows, (operand.supplier()->grain() + stride - 1) / stride);
    }
  }
  return (std::min(rows, operands[0].shape()[0]) + multiple - 1) / multiple * multiple;
}

Index row_size_of(const Tensor& tensor) { return tensor.shape().from(1).element_count(); }

}  // namespace

/// The result of a formula that gives any rows from the same rows of its operands.
class Arithmetic::RowSupplier final : public Supplier {
 public:
  RowSupplier(Arithmetic arithmetic, std::vector<Tensor> operands, Index multiple,
              PieceFormula formula)
      : Supplier{first_supplier(operands).cache(), operands[0].element_count(),
                 rows_in_grain(operands, multiple) * row_size_of(operands[0]),
                 steps_of(operands) + 1},
        arithmetic_{std::move(arithmetic)},
        operands_{std::move(operands)},
        formula_{std::move(formula)} {
    arithmetic_.owed_.clear();
  }

  [[nodiscard]] bool knows_flags() const override { return made_ == size(); }

  [[nodiscard]] Flags flags() const override {
    while (!knows_flags()) {
      const Index first = made_;
      const Index count = std::min(piece_size(), size() - first);
      // Words that the cache has were made before, and raised their flags then.
      std::ignore = words(first, count);
      made_ = first + count;
    }
    return arithmetic_.flags_;
  }

 private:
  [[nodiscard]] Tensor make(Index first, Index count) const override {
    const Index row_size = row_size_of(operands_[0]);
    std::vector<Tensor> pieces;
    for (const Tensor& operand : operands_) {
      pieces.push_back(slice(operand, 0, first / row_size, count / row_size).loaded());
    }
    Arithmetic arithmetic = arithmetic_;
    arithmetic.first_element_ += static_cast<std::uint64_t>(first);
    Tensor result = formula_(arithmetic, pieces);
    arithmetic_.raise(arithmetic.flags_);
    made_ = first <= made_ ? std::max(made_, first + count) : made_;
    return result;
  }

  /// As it was when the work was put off, but for the flags that have been raised since.
  mutable Arithmetic arithmetic_;
  std::vector<Tensor> operands_;
  PieceFormula formula_;
  /// All the words before this one have been made at some time.
  mutable Index made_ = 0;
};

Tensor Arithmetic::in_rows(std::vector<Tensor> operands, const ElementType& type, Index multiple,
                           PieceFormula formula) {
  const Shape shape = operands[0].shape();
  const auto supplier =
      std::make_shared<const RowSupplier>(*this, std::move(operands), multiple, std::move(formula));
  if (flags_ != Flags::all) {
    owed_.push_back(supplier);
  }
  return Tensor::deferred(type, shape, supplier);
}

Tensor Arithmetic::in_pieces(std::vector<Tensor> operands, const ElementType& type,
                             PieceFormula formula) {
  // A draw goes by the element's row-major index, so then none may move, or stand for its repeats.
  Shape whole;
  Shape distinct{1};
  for (Tensor& operand : operands) {
    whole = *broadcast_shapes(whole, operand.shape());
    operand = draws() ? operand : without_repeats(operand);
    distinct = *broadcast_shapes(distinct, operand.shape());
  }
  const auto deferred_count = [](const Tensor& operand) {
    return operand.is_deferred() ? operand.element_count() : 0;
  };
  const Tensor largest = broadcast(std::ranges::max(operands, {}, deferred_count), distinct);
  const Indices order =
      storage_order(draws() ? largest.view(Layout::row_major(distinct)) : largest);
  for (Tensor& operand : operands) {
    operand = permute(broadcast(operand, distinct), order);
  }
  const Tensor result = unpermute(in_rows(std::move(operands), type, 1, std::move(formula)), order);
  return whole.rank() == 0 ? reshape(result, whole) : broadcast(result, whole);
}

Flags Arithmetic::flags() const {
  Flags all = flags_;
  for (const auto& supplier : owed_) {
    all |= supplier->flags();
  }
  return all;
}

bool Arithmetic::owes_flags() const {
  return std::ranges::any_of(owed_, [](const auto& supplier) { return !supplier->knows_flags(); });
}

}  // namespace ulpscope
