#include "tensor/lanes/elementwise.hpp"

#include <array>

#include "tensor/lanes/codec.hpp"
#include "tensor/lanes/narrow_arithmetic.hpp"
#include "tensor/lanes/native_arithmetic.hpp"

namespace ulpscope::lanes {
namespace {

/// The values of a block's operands. A computation leaves its results in place of the first.
template <class Real>
struct Values {
  Values(const Codec<Real>& codec, const Block& block) : count{block.count} {
    for (std::size_t i = 0; i < Block::max_operands && block.operands[i] != nullptr; ++i) {
      codec.decode(block.operands[i], count, operands[i].data());
    }
  }

  /// `function` takes one vector of each operand.
  template <class Function>
  void transform(Function function) {
    using V = Vector<Real>;
    for (std::size_t i = 0; i < count; i += lane_count<Real>) {
      const auto operand = [&](std::size_t which) { return load(&operands[which][i]); };
      if constexpr (std::invocable<Function, V>) {
        store(&operands[0][i], function(operand(0)));
      } else if constexpr (std::invocable<Function, V, V>) {
        store(&operands[0][i], function(operand(0), operand(1)));
      } else {
        store(&operands[0][i], function(operand(0), operand(1), operand(2)));
      }
    }
  }

  std::size_t count;
  std::array<std::array<Real, Block::capacity>, Block::max_operands> operands;
};

/// Decodes, computes and encodes. Whatever comes out infinite or NaN is undecided, so a
/// computation can hand any lane to the exact arithmetic by making it a NaN.
template <class Real>
BlockKernel make_kernel(const Format& from, const Format& to,
                        std::function<void(Values<Real>&, Flags&)> compute) {
  return [decoder = Codec<Real>{from}, encoder = Codec<Real>{to}, compute = std::move(compute)](
             const Block& block, Flags& flags, Undecided& undecided) {
    Values<Real> values{decoder, block};
    compute(values, flags);
    const Real* const results = values.operands[0].data();
    encoder.encode(results, block.count, block.result);

    Mask<Real> special{};
    for (std::size_t i = 0; i < block.count; i += lane_count<Real>) {
      special |= ~is_finite(load(results + i));
    }
    for (std::size_t i = 0; any(special) && i < block.count; ++i) {
      if (!std::isfinite(results[i])) {
        undecided.push_back(i);
      }
    }
  };
}

template <AnyVector V>
V undecided_beyond(V x, RealOf<V> largest) {
  return magnitude(x) > largest ? splat(not_a_number<RealOf<V>>) : x;
}

/// Equal lanes can differ only in the sign of zero, which `tie` settles.
template <AnyVector V>
V greater_of(V x, V y, Mask<RealOf<V>> tie) {
  using Real = RealOf<V>;
  return x > y ? x : (y > x ? y : (x == y ? from_bits<Real>(tie) : splat(not_a_number<Real>)));
}

/// The operations that pick a number of the format, and so need no rounding.
template <class Real>
BlockKernel unrounded_kernel(Operation operation, const Format& format) {
  using V = Vector<Real>;
  const auto kernel = [&](auto function) {
    return make_kernel<Real>(
        format, format, [function](Values<Real>& values, Flags&) { values.transform(function); });
  };
  const auto maximum = [](V x, V y) { return greater_of(x, y, bits_of(x) & bits_of(y)); };
  switch (operation) {
    case Operation::negate:
      return kernel([](V x) { return -x; });
    case Operation::absolute:
      return kernel([](V x) { return magnitude(x); });
    case Operation::maximum:
      return kernel(maximum);
    case Operation::minimum:
      return kernel([maximum](V x, V y) { return -maximum(-x, -y); });
    case Operation::truncate:
      return kernel([](V x) { return __builtin_elementwise_trunc(x); });
    case Operation::floor: {
      const auto largest = static_cast<Real>(scalar::to_double(format, format.largest()));
      return kernel(
          [largest](V x) { return undecided_beyond(__builtin_elementwise_floor(x), largest); });
    }
    default:
      return nullptr;
  }
}

/// `function` takes the arithmetic and the values.
template <class Lanes, class Function>
BlockKernel arithmetic_kernel(const Format& format, Function function) {
  using Real = Lanes::Real;
  return make_kernel<Real>(format, format, [format, function](Values<Real>& values, Flags& flags) {
    Lanes lanes{format, flags};
    function(lanes, values);
    flags = lanes.flags();
  });
}

template <class Lanes>
BlockKernel rounded_kernel(Operation operation, const Format& format) {
  using V = Lanes::V;
  const auto binary = [&](auto function) {
    return arithmetic_kernel<Lanes>(format, [function](Lanes& lanes, auto& values) {
      values.transform([&](V x, V y) { return function(lanes, x, y); });
    });
  };
  switch (operation) {
    case Operation::add:
      return binary([](Lanes& lanes, V x, V y) { return lanes.add(x, y); });
    case Operation::subtract:
      return binary([](Lanes& lanes, V x, V y) { return lanes.add(x, -y); });
    case Operation::multiply:
      return binary([](Lanes& lanes, V x, V y) { return lanes.multiply(x, y); });
    case Operation::divide:
      return binary([](Lanes& lanes, V x, V y) { return lanes.divide(x, y); });
    case Operation::square_root:
      return arithmetic_kernel<Lanes>(format, [](Lanes& lanes, auto& values) {
        values.transform([&](V x) { return lanes.square_root(x); });
      });
    default:
      return nullptr;
  }
}

BlockKernel fused_kernel(const Format& format) {
  using V = Vector<double>;
  return arithmetic_kernel<NarrowArithmetic>(format, [](NarrowArithmetic& lanes, auto& values) {
    values.transform([&](V x, V y, V z) { return lanes.fused_multiply_add(x, y, z); });
  });
}

/// An estimate decides a result if all that lies within its error bound rounds alike, is inexact,
/// and is on one side of the threshold of tininess.
Vector<double> undecided_near_boundary(Vector<double> estimate, const Rounder<double>& rounder) {
  const Vector<double> size = magnitude(estimate);
  const Vector<double> low = size * (1 - (2 * scalar::estimate_error));
  const Vector<double> high = size * (1 + (2 * scalar::estimate_error));
  const Vector<double> rounded = rounder.nearest_size(low);
  const Mask<double> decided =
      (low > std::numeric_limits<double>::min()) & (rounded == rounder.nearest_size(high)) &
      ((rounded < low) | (rounded > high)) & (rounded <= rounder.largest()) &
      ((high < rounder.tiny_below()) | (low > rounder.tiny_below()));
  return decided ? estimate : splat(not_a_number<double>);
}

template <class Real>
BlockKernel compare_in(Comparison comparison, const Format& format) {
  const auto outcome = [&](std::partial_ordering order) {
    return ulpscope::holds(comparison, order) ? 1 : 0;
  };
  return [codec = Codec<Real>{format}, less = outcome(std::partial_ordering::less),
          equal = outcome(std::partial_ordering::equivalent),
          greater = outcome(std::partial_ordering::greater),
          unordered = outcome(std::partial_ordering::unordered)](const Block& block, Flags&,
                                                                 Undecided&) {
    const Values<Real> values{codec, block};
    for (std::size_t i = 0; i < block.count; i += lane_count<Real>) {
      const Vector<Real> x = load(&values.operands[0][i]);
      const Vector<Real> y = load(&values.operands[1][i]);
      const Mask<Real> results = ((x < y) & less) | ((x == y) & equal) | ((x > y) & greater) |
                                 ((is_nan(x) | is_nan(y)) & unordered);
      for (std::size_t lane = 0; lane < lane_count<Real> && i + lane < block.count; ++lane) {
        block.result[i + lane] = static_cast<std::byte>(results[lane]);
      }
    }
  };
}

template <class Real>
BlockKernel cast_in(const Format& from, const Format& to, Rounding rounding) {
  if (!holds<Real>(from)) {
    return nullptr;
  }
  if (to == Traits<Real>::format) {
    return make_kernel<Real>(from, to, [](Values<Real>&, Flags&) {});
  }
  if (!Rounder<Real>::suits(to)) {
    return nullptr;
  }
  return make_kernel<Real>(
      from, to, [fresh = Rounder<Real>{to}, rounding](Values<Real>& values, Flags& flags) {
        Rounder<Real> rounder = fresh;
        values.transform([&](Vector<Real> x) {
          return undecided_beyond(rounder.round(x, rounding), rounder.largest());
        });
        flags |= rounder.flags();
      });
}

}  // namespace

BlockKernel operation_kernel(Operation operation, const Format& format) {
  if (!holds<double>(format)) {
    return nullptr;
  }
  if (BlockKernel kernel = holds<float>(format) ? unrounded_kernel<float>(operation, format)
                                                : unrounded_kernel<double>(operation, format)) {
    return kernel;
  }
  if (operation == Operation::fused_multiply_add) {
    return NarrowArithmetic::suits(format) ? fused_kernel(format) : nullptr;
  }
  if (format == formats::float32) {
    return rounded_kernel<NativeArithmetic<float>>(operation, format);
  }
  if (format == formats::float64) {
    return rounded_kernel<NativeArithmetic<double>>(operation, format);
  }
  return NarrowArithmetic::suits(format) ? rounded_kernel<NarrowArithmetic>(operation, format)
                                         : nullptr;
}

BlockKernel function_kernel(scalar::Function function, const Format& format) {
  if (!NarrowArithmetic::suits(format)) {
    return nullptr;
  }
  return make_kernel<double>(
      format, format,
      [fresh = Rounder<double>{format}, function](Values<double>& values, Flags& flags) {
        for (double& value : std::span{values.operands[0]}.first(values.count)) {
          value = scalar::estimate(function, value);
        }
        Rounder<double> rounder = fresh;
        values.transform(
            [&](Vector<double> x) { return rounder.nearest(undecided_near_boundary(x, rounder)); });
        flags |= rounder.flags();
      });
}

BlockKernel comparison_kernel(Comparison comparison, const Format& format) {
  if (holds<float>(format)) {
    return compare_in<float>(comparison, format);
  }
  return holds<double>(format) ? compare_in<double>(comparison, format) : nullptr;
}

BlockKernel cast_kernel(const Format& from, const Format& to, Rounding rounding) {
  if (BlockKernel kernel = cast_in<float>(from, to, rounding)) {
    return kernel;
  }
  return cast_in<double>(from, to, rounding);
}

}  // namespace ulpscope::lanes
