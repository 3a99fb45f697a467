// Arithmetic and comparisons on floats.

#include "tensor/lanes/kernels.hpp"
#include "tensor/lanes/narrow_arithmetic.hpp"
#include "tensor/lanes/native_arithmetic.hpp"
#include "tensor/lanes/ruled_arithmetic.hpp"
#include "tensor/lanes/values.hpp"

namespace ulpscope::lanes {
namespace {

/// It takes no branch and no select, since it is every ReLU and every pooling.
template <AnyVector V>
V greater_of(V x, V y) {
  // The two differ only for zeros of both signs, of which +0 is the greater, and beside a NaN.
  const V greater = from_bits<RealOf<V>>(bits_of(at_least(x, y)) & bits_of(at_least(y, x)));
  return undecided_unless(~(is_nan(x) | is_nan(y)), greater);
}

/// The operations that pick a number of the format, and so need no rounding.
template <class Real>
BlockKernel unrounded_kernel(Operation operation, const Format& format) {
  using V = Vector<Real>;
  const auto kernel = [&](auto function) { return make_kernel<Real>(format, format, function); };
  switch (operation) {
    case Operation::negate:
      return kernel([](V x) { return -x; });
    case Operation::absolute:
      return kernel([](V x) { return magnitude(x); });
    case Operation::maximum:
      return kernel([](V x, V y) { return greater_of(x, y); });
    case Operation::minimum:
      return kernel([](V x, V y) { return -greater_of(-x, -y); });
    case Operation::remainder:
      return kernel([](V x, V y) {
        for (std::size_t lane = 0; lane < lane_count<Real>; ++lane) {
          x[lane] = std::fmod(Real{x[lane]}, Real{y[lane]});
        }
        return x;
      });
    case Operation::truncate:
      return kernel([](V x) { return __builtin_elementwise_trunc(x); });
    case Operation::floor: {
      const V largest = splat(static_cast<Real>(scalar::to_double(format, format.largest())));
      return kernel(
          [largest](V x) { return undecided_beyond(__builtin_elementwise_floor(x), largest); });
    }
    default:
      return nullptr;
  }
}

template <class Lanes>
BlockKernel nearest_kernel(Operation operation, const Format& format) {
  using V = Lanes::V;
  const auto kernel = [&](auto function) {
    const auto begin = [fresh = Lanes{format}](Flags raised, const Block&) {
      return fresh.after(raised);
    };
    return make_kernel<typename Lanes::Real>(format, format, begin, function);
  };
  switch (operation) {
    case Operation::add:
      return kernel([](Lanes& lanes, V x, V y) { return lanes.add(x, y); });
    case Operation::subtract:
      return kernel([](Lanes& lanes, V x, V y) { return lanes.add(x, -y); });
    case Operation::multiply:
      return kernel([](Lanes& lanes, V x, V y) { return lanes.multiply(x, y); });
    case Operation::divide:
      return kernel([](Lanes& lanes, V x, V y) { return lanes.divide(x, y); });
    case Operation::square_root:
      return kernel([](Lanes& lanes, V x) { return lanes.square_root(x); });
    case Operation::fused_multiply_add:
      if constexpr (std::same_as<Lanes, NarrowArithmetic>) {
        return kernel(
            [](Lanes& lanes, V x, V y, V z) { return lanes.fused_multiply_add(x, y, z); });
      }
      return nullptr;
    case Operation::power:
      return power_kernel(format);
    default:
      return nullptr;
  }
}

/// Once `inexact` is raised, a finite result can add only `underflow`. So a block runs on the bare
/// instruction, and again with all checks only if that flag is open and a result is tiny.
template <class Real, class Function>
BlockKernel bare_kernel(Operation operation, Function function) {
  using V = Vector<Real>;
  constexpr Format format = Traits<Real>::format;
  return [codec = Codec<Real>{format}, function,
          checked = nearest_kernel<NativeArithmetic<Real>>(operation, format)](
             const Block& block, Flags& flags, Undecided& undecided) {
    if (has(flags, Flags::inexact)) {
      Mask<Real> tiny{};
      Values<Real>{codec, block}.transform(codec, undecided,
                                           [&](V x, V y) { return function(x, y, tiny); });
      if (has(flags, Flags::underflow) || !any(tiny)) {
        return;
      }
      undecided.clear();
    }
    checked(block, flags, undecided);
  };
}

template <class Real>
BlockKernel native_kernel(Operation operation) {
  using V = Vector<Real>;
  using Tiny = Mask<Real>&;
  static constexpr Real smallest_normal = std::numeric_limits<Real>::min();
  switch (operation) {
    case Operation::add:
      return bare_kernel<Real>(operation, [](V x, V y, Tiny) { return x + y; });
    case Operation::subtract:
      return bare_kernel<Real>(operation, [](V x, V y, Tiny) { return x - y; });
    case Operation::multiply:
      return bare_kernel<Real>(operation, [](V x, V y, Tiny tiny) {
        tiny |= (magnitude(x * y) <= smallest_normal) & (x != 0) & (y != 0);
        return x * y;
      });
    case Operation::divide:
      return bare_kernel<Real>(operation, [](V x, V y, Tiny tiny) {
        tiny |= (magnitude(x / y) <= smallest_normal) & (x != 0);
        return x / y;
      });
    default:
      return nearest_kernel<NativeArithmetic<Real>>(operation, Traits<Real>::format);
  }
}

BlockKernel ruled_kernel(Operation operation, const Format& format, const RoundingRule& rule,
                         std::uint64_t key) {
  using V = Vector<double>;
  const auto kernel = [&](auto function) {
    return make_kernel<double>(format, format, RuledBlock::begin(format, rule, key), function);
  };
  switch (operation) {
    case Operation::add:
      return kernel([](RuledBlock& lanes, V x, V y) { return lanes.next().add(x, y); });
    case Operation::subtract:
      return kernel([](RuledBlock& lanes, V x, V y) { return lanes.next().add(x, -y); });
    case Operation::multiply:
      return kernel([](RuledBlock& lanes, V x, V y) { return lanes.next().multiply(x, y); });
    default:
      return nullptr;
  }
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
      const Vector<Real> x = values.operand(0, i);
      const Vector<Real> y = values.operand(1, i);
      const Mask<Real> results = ((x < y) & less) | ((x == y) & equal) | ((x > y) & greater) |
                                 ((is_nan(x) | is_nan(y)) & unordered);
      for (std::size_t lane = 0; lane < lane_count<Real> && i + lane < block.count; ++lane) {
        block.result[i + lane] = static_cast<std::byte>(results[lane]);
      }
    }
  };
}

}  // namespace

BlockKernel operation_kernel(Operation operation, const Format& format, const RoundingRule& rule,
                             std::uint64_t key) {
  if (!holds<double>(format)) {
    return nullptr;
  }
  if (BlockKernel kernel = holds<float>(format) ? unrounded_kernel<float>(operation, format)
                                                : unrounded_kernel<double>(operation, format)) {
    return kernel;
  }
  // To nearest, the rest of a rule touches only overflows and subnormals, which are left undecided.
  if (!rule.is_nearest()) {
    return is_narrow(format) ? ruled_kernel(operation, format, rule, key) : nullptr;
  }
  if (format == formats::float64) {
    return native_kernel<double>(operation);
  }
  if (format == formats::float32 && operation != Operation::fused_multiply_add) {
    return native_kernel<float>(operation);
  }
  return is_narrow(format) ? nearest_kernel<NarrowArithmetic>(operation, format) : nullptr;
}

BlockKernel comparison_kernel(Comparison comparison, const Format& format) {
  if (holds<float>(format)) {
    return compare_in<float>(comparison, format);
  }
  return holds<double>(format) ? compare_in<double>(comparison, format) : nullptr;
}

}  // namespace ulpscope::lanes
