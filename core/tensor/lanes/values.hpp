#pragma once

// What the elementwise kernels on floats have in common.

#include <array>
#include <concepts>
#include <functional>
#include <span>
#include <utility>

#include "tensor/blocks.hpp"
#include "tensor/lanes/codec.hpp"

namespace ulpscope::lanes {

/// A block as numbers. Words of the lane's own format are read and written where they lie.
template <class Real>
class Values {
 public:
  using V = Vector<Real>;

  Values(const Codec<Real>& decoder, const Block& block) : block_{block} {
    for (std::size_t i = 0; i < Block::max_operands && block.operands[i] != nullptr; ++i) {
      if (lies_ready(decoder)) {
        operands_[i] = reinterpret_cast<const Real*>(block.operands[i]);
      } else {
        decoder.decode(block.operands[i], block.count, decoded_[i].data());
        operands_[i] = decoded_[i].data();
      }
    }
  }

  /// In whole vectors.
  [[nodiscard]] std::span<const Real> operand(std::size_t which) const {
    return {operands_[which], round_up(block_.count, lane_count<Real>)};
  }
  /// The vector that begins at this element. Lanes past the end of the block hold zeros.
  [[nodiscard]] V operand(std::size_t which, std::size_t element) const {
    return load(operands_[which] + element);
  }

  /// Writes what `function` gives for each vector of the operands. Whatever comes out infinite or
  /// NaN is undecided, so it can hand any lane to the exact arithmetic by making it a NaN.
  template <class Function>
  void transform(const Codec<Real>& encoder, Undecided& undecided, Function function) {
    const bool in_place = lies_ready(encoder);
    Real* const results = in_place ? reinterpret_cast<Real*>(block_.result) : decoded_[0].data();
    // Copies cannot alias the results, so they stay in registers.
    const auto [x, y, z] = operands_;
    const std::size_t count = block_.count;
    Mask<Real> finite = ~Mask<Real>{};
    for (std::size_t i = 0; i < count; i += lane_count<Real>) {
      V result;
      if constexpr (std::invocable<Function, V>) {
        result = function(load(x + i));
      } else if constexpr (std::invocable<Function, V, V>) {
        result = function(load(x + i), load(y + i));
      } else {
        result = function(load(x + i), load(y + i), load(z + i));
      }
      store(results + i, result);
      finite &= is_finite(result);
    }
    if (!in_place) {
      encoder.encode(results, count, block_.result);
    }
    if (any(~finite)) {
      list_undecided(results, undecided);
    }
  }

 private:
  [[nodiscard]] bool lies_ready(const Codec<Real>& codec) const {
    return is_native<Real>(codec.format()) && block_.count % lane_count<Real> == 0;
  }

  [[gnu::noinline]] void list_undecided(const Real* results, Undecided& undecided) const {
    // It takes no branch on the values, which may be special at random.
    undecided.resize(block_.count);
    std::size_t listed = 0;
    for (std::size_t i = 0; i < block_.count; ++i) {
      undecided[listed] = i;
      listed += static_cast<std::size_t>(!(std::abs(results[i]) < infinity<Real>));
    }
    undecided.resize(listed);
  }

  const Block& block_;
  std::array<const Real*, Block::max_operands> operands_{};
  std::array<std::array<Real, Block::capacity>, Block::max_operands> decoded_;
};

/// A kernel that applies `function(state, operands...)` to each vector. `begin(flags, block)` makes
/// the state for one block, and the state's `flags()` are raised afterwards.
template <class Real, class Begin, class Function>
BlockKernel make_kernel(const Format& from, const Format& to, Begin begin, Function function) {
  return [decoder = Codec<Real>{from}, encoder = Codec<Real>{to}, begin, function](
             const Block& block, Flags& flags, Undecided& undecided) {
    auto state = begin(flags, block);
    const auto apply = [&](auto... operands) -> decltype(function(state, operands...)) {
      return function(state, operands...);
    };
    Values<Real>{decoder, block}.transform(encoder, undecided, apply);
    flags |= state.flags();
  };
}

/// The same for a `function(operands...)` that raises no flag.
template <class Real, class Function>
BlockKernel make_kernel(const Format& from, const Format& to, Function function) {
  return [decoder = Codec<Real>{from}, encoder = Codec<Real>{to}, function](
             const Block& block, Flags&, Undecided& undecided) {
    Values<Real>{decoder, block}.transform(encoder, undecided, function);
  };
}

template <AnyVector V>
V undecided_unless(Mask<RealOf<V>> decided, V x) {
  // All ones are a NaN.
  return from_bits<RealOf<V>>(bits_of(x) | ~decided);
}

template <AnyVector V>
V undecided_beyond(V x, V largest) {
  return undecided_unless(magnitude(x) <= largest, x);
}

}  // namespace ulpscope::lanes
