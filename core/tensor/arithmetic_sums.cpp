// The half of `Arithmetic` that sums.

#include <algorithm>
#include <optional>
#include <utility>

#include "tensor/arithmetic.hpp"
#include "tensor/binary128_sums.hpp"
#include "tensor/lanes/product.hpp"
#include "tensor/lanes/vector.hpp"
#include "tensor/ordered_sum.hpp"
#include "tensor/sum_story.hpp"

namespace ulpscope {
namespace {

struct Totals {
  Tensor sums;
  Flags flags;
};

/// Each run of terms is one contraction in tiles, and the runs are added as whole tensors.
Totals sum_in_runs(Contraction contraction, const Shape& shape, const SumRule& rule, Flags flags) {
  auto& [type, lhs, rhs] = contraction;
  if (rule.order == Order::reverse) {
    std::ranges::reverse(lhs.terms);
    std::ranges::reverse(rhs.terms);
  }
  const auto lhs_terms = std::exchange(lhs.terms, {});
  const auto rhs_terms = std::exchange(rhs.terms, {});
  const auto fold = [&](std::size_t first, std::size_t last) {
    lhs.terms.assign_range(std::span{lhs_terms}.subspan(first, last - first));
    rhs.terms.assign_range(std::span{rhs_terms}.subspan(first, last - first));
    TensorBuffer result{type, shape};
    lanes::contract(contraction, result.data(), flags);
    return std::move(result).finish();
  };
  Arithmetic adder;
  Tensor sums = sum_in_order(rule, 0, lhs_terms.size(), fold,
                             [&](const Tensor& x, const Tensor& y) { return adder.add(x, y); });
  return {std::move(sums), flags | adder.flags()};
}

/// The operands of a contraction, and the shape of its result.
struct Product {
  const Tensor& lhs;
  const Tensor& rhs;
  Index batch_rank;
  Index term_rank;
  const Shape& shape;
  /// Without this, the left operand is all ones.
  bool multiplies;

  /// Runs `sum` on the contraction of the operands in a format that holds them.
  template <class Sum>
  [[nodiscard]] Totals widened_to(const Format& format, Sum sum) const {
    Arithmetic widener;
    const Tensor left = lhs.element_type() == format ? lhs : widener.cast(lhs, format);
    const Tensor right = rhs.element_type() == format ? rhs : widener.cast(rhs, format);
    Totals totals = sum(Contraction{left, right, batch_rank, term_rank});
    totals.flags |= widener.flags();
    return totals;
  }
};

/// Tiles round to nearest. No result means that they cannot give what the settings ask for.
std::optional<Totals> try_tiles(const Product& product, const ArithmeticSettings& settings,
                                Flags raised) {
  const Format& format = product.lhs.element_type().format();
  const Format accumulator = settings.sums.accumulator.value_or(format);
  const RoundingRule& rule = settings.rounding;
  if (!rule.is_nearest() || rule.flushes || !accumulator.holds(format) ||
      !lanes::can_contract(accumulator)) {
    return std::nullopt;
  }
  // Saturation makes no difference until something overflows, so that must be seen.
  raised = without(raised, rule.saturates ? Flags::overflow : Flags::none);
  Totals totals = product.widened_to(accumulator, [&](Contraction contraction) {
    return sum_in_runs(std::move(contraction), product.shape, settings.sums, raised);
  });
  if (rule.saturates && has(totals.flags, Flags::overflow)) {
    return std::nullopt;
  }
  return totals;
}

/// Narrow formats under any settings, some ten times slower than tiles.
std::optional<Totals> try_ruled_lanes(const Product& product, const ArithmeticSettings& settings) {
  const Format& format = product.lhs.element_type().format();
  const Format accumulator = settings.sums.accumulator.value_or(format);
  // What becomes of an infinity or a NaN that the accumulator cannot take is left to the
  // definition.
  const bool takes_specials = accumulator.has_infinity() && product.multiplies;
  if (!(takes_specials || accumulator.holds(format)) || !lanes::is_narrow(format) ||
      !lanes::is_narrow(accumulator)) {
    return std::nullopt;
  }
  return product.widened_to(formats::float64, [&](const Contraction& contraction) {
    TensorBuffer sums{accumulator, product.shape};
    const Flags flags = lanes::contract_by_rule(contraction, accumulator, settings,
                                                product.multiplies, sums.data());
    return Totals{std::move(sums).finish(), flags};
  });
}

std::optional<Totals> try_short_integers(const Product& product) {
  TensorBuffer sums{product.lhs.element_type(), product.shape};
  const Contraction contraction{product.lhs, product.rhs, product.batch_rank, product.term_rank};
  if (!lanes::contract_short_integers(contraction, sums.data())) {
    return std::nullopt;
  }
  return Totals{std::move(sums).finish(), Flags::none};
}

/// `shortcut`, if there is one, gives the sums that it can.
Totals sum_one_by_one(const OrderedSum& sum, const std::optional<Binary128Sums>& shortcut,
                      const TensorType& type, Flags flags) {
  TensorBuffer result{type.element, type.shape};
  for (std::size_t i = 0; i < result.size(); ++i) {
    const std::optional<Word> quick = shortcut ? shortcut->compute(i, flags) : std::nullopt;
    const Rounded total = quick ? Rounded{*quick} : sum.compute(i);
    result.set(i, total.word);
    flags |= total.flags;
  }
  return {std::move(result).finish(), flags};
}

}  // namespace

Tensor Arithmetic::contract(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                            Index term_rank) {
  return contract(lhs, rhs, batch_rank, term_rank, true);
}

Tensor Arithmetic::sum(const Tensor& x, Index axis_count) {
  // Multiplying by one is exact, so a sum is a product with ones and shares its kernels.
  const ElementType& type = x.element_type();
  const Shape terms = x.shape().from(x.rank() - axis_count);
  return contract(Tensor::splat(type, terms, constant_word(type, 1)), x, 0, axis_count, false);
}

Tensor Arithmetic::contract(const Tensor& lhs, const Tensor& rhs, Index batch_rank, Index term_rank,
                            bool multiplies) {
  const ElementType& type = lhs.element_type();
  const Shape shape = lhs.shape().before(lhs.rank() - term_rank) +
                      rhs.shape().between(batch_rank, rhs.rank() - term_rank);
  if (lhs.element_count() == 0 || rhs.element_count() == 0) {
    return Tensor::splat(type, shape, Word{});
  }
  ArithmeticSettings settings = type.is_float() ? settings_ : ArithmeticSettings{};
  settings.key = next_key();
  const ElementType accumulator = settings.sums.accumulator ? *settings.sums.accumulator : type;
  // This holds the operands, to whose storage the sum points.
  const auto ordered_sum = [=] {
    return OrderedSum{{lhs, rhs, batch_rank, term_rank}, settings, multiplies};
  };

  std::optional<Totals> totals;
  if (path_ == Path::fastest && type.is_float()) {
    const Product product{lhs, rhs, batch_rank, term_rank, shape, multiplies};
    totals = try_tiles(product, settings, flags_).or_else([&] {
      return try_ruled_lanes(product, settings);
    });
  }
  if (path_ == Path::fastest && type.is_integer() && type.width() == 32) {
    totals = try_short_integers({lhs, rhs, batch_rank, term_rank, shape, multiplies});
  }
  if (!totals) {
    const OrderedSum sum = ordered_sum();
    std::optional<Binary128Sums> shortcut;
    if (path_ == Path::fastest && type == formats::float128 &&
        settings == ArithmeticSettings{.key = settings.key}) {
      shortcut.emplace(sum.contraction());
    }
    totals = sum_one_by_one(sum, shortcut, {accumulator, shape}, flags_);
  }
  flags_ |= totals->flags;
  if (recording_ != nullptr) {
    totals->sums = recording_->add(
        totals->sums, [ordered_sum](Index element) { return tell_sum(ordered_sum(), element); });
  }
  return accumulator == type ? totals->sums : cast(totals->sums, type);
}

}  // namespace ulpscope
