// Operators on the bits of integers and bools.

#include <algorithm>
#include <bit>

#include "ops/bits.hpp"
#include "ops/families.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "tensor/blocks.hpp"

namespace ulpscope::ops {
namespace {

void bitwise_types(const Check& check) {
  same_types(check);
  if (check.element().is_float()) {
    fail(error(codes::type_mismatch, check.name, " is not defined on ", check.element())
             .in_field("dtype")
             .expecting("an integer type or bool", check.element()));
  }
}

Operator on_bits(std::string_view kind, std::string_view tag, std::string_view description,
                 std::size_t arity, Kernel kernel) {
  return pointwise(kind, tag, description, arity, Domain::all, std::move(kernel),
                   {.type_rule = bitwise_types});
}

Kernel logic(Tensor (*function)(const Tensor&, const Tensor&)) {
  return [function](const Call& call) { return function(call.operand(0), call.operand(1)); };
}

/// The count is read as unsigned, and all counts from the width up mean the same.
Kernel shift(Word (*function)(const Word&, int count, int width)) {
  return [function](const Call& call) {
    const int width = call.element().width();
    const Word most{static_cast<std::uint64_t>(width)};
    return call.arithmetic.map({call.operand(0), call.operand(1)}, call.element(), [&](auto words) {
      return Rounded{function(words[0], static_cast<int>(std::min(words[1], most).low()), width)};
    });
  };
}

Word left(const Word& word, int count, int width) {
  return count == width ? Word{} : (word << count) & Word::ones(width);
}

Word right_logical(const Word& word, int count, int width) {
  return count == width ? Word{} : word >> count;
}

/// Quantised weights are unpacked by shifting bytes, which is worth a loop of its own.
Tensor shift_right_logical(const Call& call) {
  if (call.element().width() != 8 || call.operand(0).has_tags() || call.operand(1).has_tags()) {
    return shift(right_logical)(call);
  }
  return map_blocks(call.operands, call.element(), [](const Block& block) {
    std::transform(
        block.operands[0], block.operands[0] + block.count, block.operands[1], block.result,
        [](std::byte x, std::byte count) { return x >> std::min(std::to_integer<int>(count), 8); });
  });
}

Word right_arithmetic(const Word& word, int count, int width) {
  const Word sign_copies = Word::ones(width) ^ Word::ones(width - count);
  return right_logical(word, count, width) | (word.bit(width - 1) ? sign_copies : Word{});
}

Kernel bit_count(int (*function)(const Word&, int width)) {
  return [function](const Call& call) {
    const ElementType& type = call.element();
    return call.arithmetic.map({call.operand()}, type, [&](auto words) {
      return Rounded{constant_word(type, function(words[0], type.width()))};
    });
  };
}

int ones(const Word& word, int /*width*/) {
  int count = 0;
  for (const std::uint64_t limb : word.limbs()) {
    count += std::popcount(limb);
  }
  return count;
}

int leading_zeros(const Word& word, int width) { return width - word.bit_width(); }

}  // namespace

Operators bitwise() {
  return {
      on_bits("ulpscope.and", "and", "The bits that are set in both x and y", 2, logic(bits_and)),
      on_bits("ulpscope.or", "or", "The bits that are set in x or y", 2, logic(bits_or)),
      on_bits("ulpscope.xor", "xor", "The bits in which x and y differ", 2, logic(bits_xor)),
      on_bits("ulpscope.not", "not", "x with every bit flipped", 1,
              [](const Call& call) { return bits_not(call.operand()); }),
      on_bits("ulpscope.shift_left", "<<", "x moved up by y bits", 2, shift(left)),
      on_bits("ulpscope.shift_right_logical", ">>>", "x moved down by y bits, with zeros above", 2,
              shift_right_logical),
      on_bits("ulpscope.shift_right_arithmetic", ">>",
              "x moved down by y bits, with copies of its top bit above", 2,
              shift(right_arithmetic)),
      on_bits("ulpscope.popcount", "ones", "How many bits of x are set", 1, bit_count(ones)),
      on_bits("ulpscope.leading_zeros", "clz", "How many zeros lie above the highest set bit of x",
              1, bit_count(leading_zeros)),
  };
}

}  // namespace ulpscope::ops
