#include "tensor/arithmetic.hpp"

#include <array>
#include <utility>
#include <vector>

#include "tensor/blocks.hpp"
#include "tensor/contraction.hpp"
#include "tensor/lanes/product.hpp"
#include "tensor/storage.hpp"

namespace ulpscope {

Tensor Arithmetic::apply(Operation operation, std::initializer_list<Tensor> operands) {
  const ElementType& type = operands.begin()->element_type();
  return map(
      operands, type, [&](auto words) { return apply_exactly(operation, type, words); },
      tries_lanes(type) ? lanes::operation_kernel(operation, type.format()) : nullptr);
}

Tensor Arithmetic::evaluate(scalar::Function function, const Tensor& x) {
  const Format& format = x.element_type().format();
  return map(
      {x}, format,
      [&](auto words) {
        return scalar::evaluate(function, format, words[0], Rounding::nearest_even);
      },
      tries_lanes(format) ? lanes::function_kernel(function, format) : nullptr);
}

Tensor Arithmetic::compare(const Tensor& x, Comparison comparison, const Tensor& y) {
  const ElementType& type = x.element_type();
  return map(
      {x, y}, ElementType::boolean(),
      [&](auto words) {
        const bool result = holds(comparison, compare_exactly(type, words[0], words[1]));
        return Rounded{Word{result ? 1U : 0U}};
      },
      tries_lanes(type) ? lanes::comparison_kernel(comparison, type.format()) : nullptr);
}

Tensor Arithmetic::cast(const Tensor& x, const ElementType& type, Rounding rounding) {
  const ElementType& from = x.element_type();
  const bool in_lanes = tries_lanes(from) && tries_lanes(type);
  return map(
      {x}, type, [&](auto words) { return cast_exactly(from, type, words[0], rounding); },
      in_lanes ? lanes::cast_kernel(from.format(), type.format(), rounding) : nullptr);
}

Tensor Arithmetic::map(std::initializer_list<Tensor> operands, const ElementType& result_type,
                       const ScalarFunction& function) {
  return map(operands, result_type, function, nullptr);
}

Tensor Arithmetic::map(std::initializer_list<Tensor> operands, const ElementType& result_type,
                       const ScalarFunction& exact, const lanes::BlockKernel& fast) {
  std::array<std::size_t, Block::max_operands> sizes{};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    sizes[i] = operands.begin()[i].element_type().word_size();
  }
  const std::size_t result_size = result_type.word_size();
  std::array<Word, Block::max_operands> words;
  const auto compute_exactly = [&](const Block& block, std::size_t element) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      words[i] = load_word(block.operands[i], sizes[i], element);
    }
    const Rounded result = exact(std::span{words}.first(operands.size()));
    store_word(block.result, result_size, element, result.word);
    flags_ |= result.flags;
  };

  lanes::Undecided undecided;
  return map_blocks(operands, result_type, [&](const Block& block) {
    if (!fast) {
      for (std::size_t element = 0; element < block.count; ++element) {
        compute_exactly(block, element);
      }
      return;
    }
    undecided.clear();
    fast(block, flags_, undecided);
    for (const std::size_t element : undecided) {
      compute_exactly(block, element);
    }
  });
}

Tensor Arithmetic::contract(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                            Index term_rank) {
  const ElementType& type = lhs.element_type();
  const Shape shape = lhs.shape().before(lhs.rank() - term_rank) +
                      rhs.shape().between(batch_rank, rhs.rank() - term_rank);
  if (lhs.element_count() == 0 || rhs.element_count() == 0) {
    return Tensor::splat(type, shape, Word{});
  }
  TensorBuffer result{type, shape};
  const Contraction contraction{lhs, rhs, batch_rank, term_rank};
  if (tries_lanes(type) && lanes::can_contract(type.format())) {
    lanes::contract(contraction, result.data(), flags_);
  } else {
    contract_exactly(contraction, result.data(), flags_);
  }
  return std::move(result).finish();
}

Tensor Arithmetic::sum(const Tensor& x, Index axis_count) {
  // Multiplying by one is exact, so a sum is a product with ones and shares its kernels.
  const ElementType& type = x.element_type();
  const Shape terms = x.shape().from(x.rank() - axis_count);
  return contract(Tensor::splat(type, terms, constant_word(type, 1)), x, 0, axis_count);
}

Tensor constant(const Tensor& like, std::uint64_t numerator, std::uint64_t denominator) {
  const ElementType& type = like.element_type();
  return Tensor::scalar(type, constant_word(type, numerator, denominator));
}

}  // namespace ulpscope
