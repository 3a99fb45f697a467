// One row with few terms, as in a depthwise convolution or a pool. Each value is used once, so to
// lay it out in a panel would cost more than its arithmetic.

#include <algorithm>
#include <array>

#include "tensor/lanes/native_arithmetic.hpp"
#include "tensor/lanes/product.hpp"

namespace ulpscope::lanes {
namespace {

constexpr std::size_t most_short_terms = 49;

template <class Real>
class ShortSums {
 public:
  ShortSums(const Contraction& contraction, Flags flags)
      : lhs_{contraction.lhs}, rhs_{contraction.rhs}, flags_{flags} {}

  std::optional<Flags> run(std::byte* result) {
    const std::size_t columns = rhs_.lines.size();
    for (std::size_t batch = 0; batch < lhs_.batches.size(); ++batch) {
      const Real* const row = words_of(lhs_) + lhs_.batches[batch] + lhs_.lines[0];
      std::ranges::transform(lhs_.terms, factors_.begin(), [&](auto term) { return row[term]; });
      if (!sum_row(words_of(rhs_) + rhs_.batches[batch],
                   reinterpret_cast<Real*>(result) + (batch * columns))) {
        return std::nullopt;
      }
    }
    return flags_;
  }

 private:
  using V = Vector<Real>;
  static constexpr std::size_t width = lane_count<Real>;

  /// It notes the products that may underflow.
  struct Watching {
    static V add(V x, V y) { return x + y; }

    V multiply(V x, V y) {
      const V product = x * y;
      tiny |= (magnitude(product) <= std::numeric_limits<Real>::min()) & (y != 0);
      return product;
    }

    Mask<Real> tiny{};
  };

  static const Real* words_of(const Contraction::Operand& operand) {
    return reinterpret_cast<const Real*>(operand.storage);
  }

  template <class A>
  [[gnu::always_inline]] V sum(A& arithmetic, const Real* values,
                               const std::ptrdiff_t* lines) const {
    const auto fold = [&](auto read) {
      V total{};
      for (std::size_t term = 0; const std::ptrdiff_t place : rhs_.terms) {
        total = arithmetic.add(total,
                               arithmetic.multiply(splat(factors_[term++]), read(values + place)));
      }
      return total;
    };
    std::array<std::ptrdiff_t, width> starts{};
    bool are_adjacent = true;
    for (std::size_t lane = 0; lane < width; ++lane) {
      starts[lane] = lines[lane];
      are_adjacent &= starts[lane] == starts[0] + static_cast<std::ptrdiff_t>(lane);
    }
    if (are_adjacent) {
      return fold([&](const Real* term) { return load(term + starts[0]); });
    }
    return fold([&](const Real* term) {
      V gathered{};
      for (std::size_t lane = 0; lane < width; ++lane) {
        gathered[lane] = term[starts[lane]];
      }
      return gathered;
    });
  }

  [[gnu::noinline]] V checked_sum(const Real* values, const std::ptrdiff_t* lines) {
    auto checked = NativeArithmetic<Real>{Traits<Real>::format}.after(flags_);
    const V total = sum(checked, values, lines);
    flags_ = checked.flags();
    return total;
  }

  /// It gives false if a sum is not finite.
  [[gnu::noinline]] bool sum_row(const Real* values, Real* sums) {
    const std::size_t columns = rhs_.lines.size();
    Mask<Real> finite = ~Mask<Real>{};
    for (std::size_t next = 0; next < columns; next += width) {
      // The last vector overlaps the one before it.
      const std::size_t column = std::min(next, columns - width);
      Watching watching;
      V total = sum(watching, values, &rhs_.lines[column]);
      if (!has(flags_, Flags::inexact) || (!has(flags_, Flags::underflow) && any(watching.tiny))) {
        total = checked_sum(values, &rhs_.lines[column]);
      }
      store(sums + column, total);
      finite &= is_finite(total);
    }
    return !any(~finite);
  }

  const Contraction::Operand& lhs_;
  const Contraction::Operand& rhs_;
  std::array<Real, most_short_terms> factors_{};
  Flags flags_;
};

}  // namespace

std::optional<Flags> contract_short_sums(const Contraction& contraction, std::byte* result,
                                         Flags flags) {
  if (contraction.lhs.lines.size() > 1 || contraction.lhs.terms.size() > most_short_terms ||
      contraction.rhs.lines.size() < lane_count<float>) {
    return std::nullopt;
  }
  if (contraction.type == formats::float32) {
    return ShortSums<float>{contraction, flags}.run(result);
  }
  return contraction.type == formats::float64 ? ShortSums<double>{contraction, flags}.run(result)
                                              : std::nullopt;
}

}  // namespace ulpscope::lanes
