// The elementwise half of `Arithmetic`. Sums are in arithmetic_sums.cpp.

#include "tensor/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <forward_list>
#include <utility>
#include <vector>

#include "support/split_mix.hpp"
#include "tensor/element_loop.hpp"
#include "tensor/lanes/kernels.hpp"
#include "tensor/recording.hpp"
#include "tensor/scalar_operation.hpp"
#include "tensor/shared_blocks.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

bool is_plain_scalar(const Tensor& x) { return x.rank() == 0 && !x.is_deferred(); }

/// Each broadcast to the shape of their result.
std::vector<Tensor> spread(std::span<const Tensor> operands) {
  Shape shape;
  for (const Tensor& operand : operands) {
    shape = *broadcast_shapes(shape, operand.shape());
  }
  std::vector<Tensor> tensors;
  for (const Tensor& operand : operands) {
    tensors.push_back(broadcast(operand, shape));
  }
  return tensors;
}

Recording::Teller elementwise_teller(std::vector<Tensor> operands, const ScalarOperation& operation,
                                     const RoundingRule& rule, std::uint64_t key,
                                     const Tensor& result) {
  // The function of a plain map may refer to its caller's locals, which are gone when this runs.
  return [=, operands = std::move(operands)](Index element) {
    std::vector<Word> words;
    for (const Tensor& operand : operands) {
      words.push_back(operand.at(element));
    }
    const Rounded rounded = operation.directed
                                ? operation.apply(words, rule, stochastic_draw(key, element))
                                : Rounded{result.at(element)};
    // A maximum only picks an operand, so the story is that operand's.
    const auto picked = std::ranges::find(words, rounded.word);
    const bool picks =
        (operation.name == "maximum" || operation.name == "minimum") && picked != words.end();
    Recording::Story story;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const auto tag = Recording::tag_of(operands[i], element);
      if (tag && (!picks || &words[i] == &*picked)) {
        story.sources.push_back(*tag);
      }
    }
    if (!picks) {
      story.steps = {operation.describe(words, rounded)};
      for (std::size_t i = 0; i < operands.size(); ++i) {
        story.steps[0].operands[i].type = operands[i].element_type();
      }
    }
    return story;
  };
}

}  // namespace

Tensor Arithmetic::apply(Operation operation, std::initializer_list<Tensor> operands) {
  const ElementType& type = operands.begin()->element_type();
  const ScalarOperation scalar = ScalarOperation::of(operation, type, type);
  const RoundingRule rule = scalar.directed ? settings_.rounding : RoundingRule{};
  return map(operands, scalar, rule, [&](std::uint64_t key) {
    return type.is_float() ? lanes::operation_kernel(operation, type.format(), rule, key)
                           : lanes::integer_kernel(operation, type);
  });
}

Tensor Arithmetic::evaluate(scalar::Function function, const Tensor& x) {
  const Format& format = x.element_type().format();
  return map({x}, ScalarOperation::of(function, format), settings_.rounding, [&](std::uint64_t) {
    return settings_.rounding.is_nearest() ? lanes::function_kernel(function, format) : nullptr;
  });
}

Tensor Arithmetic::compare(const Tensor& x, Comparison comparison, const Tensor& y) {
  const ElementType& type = x.element_type();
  const auto decide = [&](std::span<const Word> words) {
    return Rounded{Word{holds(comparison, compare_exactly(type, words[0], words[1])) ? 1U : 0U}};
  };
  return map({x, y}, {"compare", type, ElementType::boolean(), decide}, {}, [&](std::uint64_t) {
    return type.is_float() ? lanes::comparison_kernel(comparison, type.format())
                           : lanes::integer_kernel(comparison, type.integer_format());
  });
}

Tensor Arithmetic::cast(const Tensor& x, const ElementType& type, Rounding rounding) {
  RoundingRule rule = settings_.rounding;
  if (rounding != Rounding::nearest_even) {
    rule.direction = rounding;
    rule.choice = RoundingRule::Choice::directed;
  }
  return cast(x, type, rule);
}

Tensor Arithmetic::saturating_cast(const Tensor& x, const ElementType& type) {
  RoundingRule rule = settings_.rounding;
  rule.saturates = true;
  return cast(x, type, rule);
}

Tensor Arithmetic::cast(const Tensor& x, const ElementType& type, RoundingRule rule) {
  if (x.is_deferred() && !is_recording()) {
    Tensor result = in_pieces({x}, type, [=](Arithmetic& inner, std::span<const Tensor> pieces) {
      return inner.cast(pieces[0], type, rule);
    });
    ++operation_count_;
    return result;
  }
  const ElementType& from = x.element_type();
  const bool is_exact = from.is_float() && type.is_float() && type.format().holds(from.format());
  if (is_exact || !type.is_float()) {
    rule = {.saturates = rule.saturates && type.is_float(), .flushes = rule.flushes && is_exact};
  }
  return map({x}, ScalarOperation::cast(from, type, rule.direction), rule,
             [&](std::uint64_t key) { return lanes::cast_kernel(from, type, rule, key); });
}

Tensor Arithmetic::map(std::initializer_list<Tensor> operands, const ElementType& result_type,
                       const ScalarFunction& function) {
  return map(operands, {"function", operands.begin()->element_type(), result_type, function}, {},
             nullptr);
}

Tensor Arithmetic::map(std::initializer_list<Tensor> operands, const ScalarOperation& operation,
                       const RoundingRule& rule, const KernelMaker& make_kernel) {
  const std::uint64_t key = next_key();
  // To set a kernel up would take longer than the exact arithmetic of one number.
  if (recording_ == nullptr && std::ranges::all_of(operands, is_plain_scalar)) {
    std::array<Word, Block::max_operands> words;
    std::ranges::transform(operands, words.begin(), [](const Tensor& x) { return x.at(0); });
    const Rounded result =
        operation.apply(std::span{words}.first(operands.size()), rule, stochastic_draw(key, 0));
    flags_ |= result.flags;
    return Tensor::from_words(operation.result_type, {}, {&result.word, 1});
  }
  std::span<const Tensor> sources = operands;
  std::vector<Tensor> copies;
  if (rule.choice == RoundingRule::Choice::stochastic) {
    // Equal elements get different draws, so none may stand for its repeats.
    copies = spread(operands);
    copies[0] = copies[0].dense();
    sources = copies;
  }
  const bool tries_lanes = make_kernel && path_ == Path::fastest;
  struct Part {
    ElementLoop loop;
    Flags flags;
  };
  std::forward_list<Part> parts;
  const auto make_filler = [&]() -> BlockFiller {
    Part& part = parts.emplace_front(
        ElementLoop{sources, operation, rule, key, tries_lanes ? make_kernel(key) : nullptr},
        flags_);
    return [&part](const Block& block) { part.loop.fill(block, part.flags); };
  };
  // The function of a plain map is its caller's, and may not bear threads.
  Tensor result = make_kernel ? map_blocks_in_parts(sources, operation.result_type, make_filler)
                              : map_blocks(sources, operation.result_type, make_filler());
  for (const Part& part : parts) {
    flags_ |= part.flags;
  }
  if (recording_ == nullptr) {
    return result;
  }
  return recording_->add(result,
                         elementwise_teller(spread(operands), operation, rule, key, result));
}

Tensor Arithmetic::as_one_step(const Tensor& x, const Tensor& result,
                               std::function<ScalarStep(Index)> step_at) {
  if (recording_ == nullptr) {
    return result;
  }
  return recording_->add(result, [x, step_at = std::move(step_at)](Index element) {
    Recording::Story story{.steps = {step_at(element)}};
    if (const auto tag = Recording::tag_of(x, element)) {
      story.sources.push_back(*tag);
    }
    return story;
  });
}

std::uint64_t Arithmetic::next_key() {
  // A draw is a function of the sum of its key and its element's index.
  return split_mix(settings_.key + operation_count_++) + first_element_;
}

Tensor constant(const Tensor& like, std::uint64_t numerator, std::uint64_t denominator) {
  const ElementType& type = like.element_type();
  return Tensor::scalar(type, constant_word(type, numerator, denominator));
}

}  // namespace ulpscope
