#include "tensor/lanes/bounds.hpp"
#include "tensor/lanes/kernels.hpp"
#include "tensor/lanes/ruled_arithmetic.hpp"
#include "tensor/lanes/values.hpp"
#include "tensor/storage.hpp"

namespace ulpscope::lanes {
namespace {

/// Nearly every cast is one of these, and nearly every block can raise no new flag.
template <class Real>
BlockKernel nearest_cast(const Format& from, const Format& to) {
  return [decoder = Codec<Real>{from}, encoder = Codec<Real>{to}, fresh = Rounder<Real>{to}](
             const Block& block, Flags& flags, Undecided& undecided) {
    Values<Real> values{decoder, block};
    const Bounds bounds = bounds_of(values.operand(0));
    const bool is_in_range = !bounds.has_infinity && !bounds.has_nan &&
                             bounds.largest <= at_most(fresh.largest(), fresh.reach())[0];
    if (is_in_range && has(flags, Flags::inexact) &&
        (has(flags, Flags::underflow) || bounds.smallest >= fresh.smallest_normal()[0])) {
      encoder.encode_nearest(values.operand(0).data(), block.count, block.result);
      return;
    }
    Rounder<Real> rounder = fresh;
    values.transform(encoder, undecided, [&](Vector<Real> x) {
      return undecided_beyond(rounder.nearest(x), rounder.largest());
    });
    flags |= rounder.flags();
  };
}

template <class Real>
bool are_finite(std::span<const Real> values) {
  Mask<Real> finite = ~Mask<Real>{};
#pragma unroll 4
  for (std::size_t i = 0; i < values.size(); i += lane_count<Real>) {
    finite &= is_finite(load(&values[i]));
  }
  return !any(~finite);
}

/// To the lane's own format. Every weight of a run goes this way, straight into the result.
template <class Real>
BlockKernel widening_cast(const Format& from, const Format& to) {
  return [decoder = Codec<Real>{from}, general = make_kernel<Real>(from, to, [](Vector<Real> x) {
                                         return x;
                                       })](const Block& block, Flags& flags, Undecided& undecided) {
    if (block.count % lane_count<Real> == 0) {
      auto* const results = reinterpret_cast<Real*>(block.result);
      decoder.decode(block.operands[0], block.count, results);
      if (are_finite<Real>({results, block.count})) {
        return;
      }
    }
    general(block, flags, undecided);
  };
}

/// Overflows are left undecided, so that the rule can have its say.
template <class Real>
BlockKernel directed_cast(const Format& from, const Format& to, Rounding rounding) {
  using V = Vector<Real>;
  if (!holds<Real>(from)) {
    return nullptr;
  }
  if (is_native<Real>(to)) {
    return widening_cast<Real>(from, to);
  }
  if (!Rounder<Real>::suits(to)) {
    return nullptr;
  }
  if (rounding == Rounding::nearest_even) {
    return nearest_cast<Real>(from, to);
  }
  const auto begin = [fresh = Rounder<Real>{to}](Flags, const Block&) { return fresh; };
  return make_kernel<Real>(from, to, begin, [rounding](Rounder<Real>& rounder, V x) {
    return undecided_beyond(rounder.round(x, rounding), rounder.largest());
  });
}

BlockKernel float_cast(const Format& from, const Format& to, const RoundingRule& rule,
                       std::uint64_t key) {
  if (rule.choice == RoundingRule::Choice::directed) {
    BlockKernel kernel = directed_cast<float>(from, to, rule.direction);
    return kernel ? kernel : directed_cast<double>(from, to, rule.direction);
  }
  if (!holds<double>(from) || !is_narrow(to)) {
    return nullptr;
  }
  return make_kernel<double>(
      from, to, RuledBlock::begin(to, rule, key),
      [](RuledBlock& lanes, Vector<double> x) { return lanes.next().round(x); });
}

/// What is out of range, or a NaN, is left undecided.
BlockKernel truncating_cast(const Format& from, const ElementType& to) {
  if (!holds<double>(from) || !to.is_integer() || to.width() > 64) {
    return nullptr;
  }
  const bool is_signed = to.integer_format().is_signed;
  const double end = std::ldexp(1.0, std::min(to.width() - (is_signed ? 1 : 0), 63));
  return [decoder = Codec<double>{from}, to, start = is_signed ? -end : 0, end](
             const Block& block, Flags& flags, Undecided& undecided) {
    const Values<double> values{decoder, block};
    const std::uint64_t mask = Word::ones(to.width()).low();
    with_small_word_size(to.word_size(), [&]<std::size_t Size> {
      for (std::size_t i = 0; i < block.count; ++i) {
        const double x = values.operand(0)[i];
        const bool fits = x >= start && x < end;
        if (!fits) {
          undecided.push_back(i);
          continue;
        }
        const auto whole = static_cast<std::int64_t>(x);
        flags |= static_cast<double>(whole) == x ? Flags::none : Flags::inexact;
        const auto word = static_cast<UnsignedWord<Size>>(static_cast<std::uint64_t>(whole) & mask);
        std::memcpy(block.result + (i * Size), &word, Size);
      }
    });
  };
}

/// One kernel on what another gives as binary64. The first gives a NaN for what it cannot decide.
BlockKernel through_doubles(BlockKernel first, BlockKernel second) {
  if (!first || !second) {
    return nullptr;
  }
  return [first = std::move(first), second = std::move(second)](const Block& block, Flags& flags,
                                                                Undecided& undecided) {
    std::array<double, Block::capacity> doubles;
    Block part = block;
    part.result = reinterpret_cast<std::byte*>(doubles.data());
    first(part, flags, undecided);
    part.operands = {part.result};
    part.result = block.result;
    second(part, flags, undecided);
  };
}

}  // namespace

BlockKernel cast_kernel(const ElementType& from, const ElementType& to, const RoundingRule& rule,
                        std::uint64_t key) {
  if (from.is_float()) {
    return to.is_float() ? float_cast(from.format(), to.format(), rule, key)
                         : truncating_cast(from.format(), to);
  }
  if (!to.is_float()) {
    return integer_cast_kernel(from.integer_format(), to);
  }
  return through_doubles(integer_cast_kernel(from.integer_format(), formats::float64),
                         float_cast(formats::float64, to.format(), rule, key));
}

}  // namespace ulpscope::lanes
