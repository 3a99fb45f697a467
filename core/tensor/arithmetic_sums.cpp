// The half of `Arithmetic` that sums.

#include <algorithm>
#include <optional>
#include <utility>

#include "support/host.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/binary128_sums.hpp"
#include "tensor/devices/device_story.hpp"
#include "tensor/devices/device_sum.hpp"
#include "tensor/devices/lane_product.hpp"
#include "tensor/lanes/product.hpp"
#include "tensor/lanes/vector.hpp"
#include "tensor/ordered_sum.hpp"
#include "tensor/pieces.hpp"
#include "tensor/sum_story.hpp"
#include "tensor/supplier.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

struct Totals {
  Tensor sums;
  Flags flags;
};

/// Each run of terms is one contraction in tiles, and the runs are added as whole tensors.
Totals sum_in_runs(Contraction contraction, const Shape& shape, const SumRule& rule, Flags flags) {
  auto& [type, lhs, rhs, numbering] = contraction;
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
  Tensor lhs;
  Tensor rhs;
  Index batch_rank;
  Index term_rank;
  Shape shape;
  /// Without this, the left operand is all ones.
  bool multiplies;
  Contraction::Numbering numbering;

  void load() {
    lhs = lhs.loaded();
    rhs = rhs.loaded();
  }

  /// Of this product's operands, or of the same in another format.
  [[nodiscard]] Contraction contraction_of(const Tensor& left, const Tensor& right) const {
    Contraction contraction{left, right, batch_rank, term_rank};
    contraction.numbering = numbering;
    return contraction;
  }

  /// Runs `sum` on the contraction of the operands in a format that holds them.
  template <class Sum>
  [[nodiscard]] Totals widened_to(const Format& format, Sum sum) const {
    Arithmetic widener;
    const Tensor left = lhs.element_type() == format ? lhs : widener.cast(lhs, format);
    const Tensor right = rhs.element_type() == format ? rhs : widener.cast(rhs, format);
    Totals totals = sum(contraction_of(left, right));
    totals.flags |= widener.flags();
    return totals;
  }
};

/// Tiles round to nearest. No result means that they cannot give what the settings ask for.
/// `sum` runs them, and is given the accumulator and the flags that need no looking for.
template <class Sum>
std::optional<Totals> try_tiles(const Product& product, const ArithmeticSettings& settings,
                                Flags raised, Sum sum) {
  const Format& format = product.lhs.element_type().format();
  const Format accumulator = settings.sums.accumulator.value_or(format);
  const RoundingRule& rule = settings.rounding;
  if (!rule.is_nearest() || rule.flushes || !accumulator.holds(format) ||
      !lanes::can_contract(accumulator)) {
    return std::nullopt;
  }
  // Saturation makes no difference until something overflows, so that must be seen.
  raised = without(raised, rule.saturates ? Flags::overflow : Flags::none);
  Totals totals = sum(accumulator, raised);
  if (rule.saturates && has(totals.flags, Flags::overflow)) {
    return std::nullopt;
  }
  return totals;
}

/// Narrow formats under any settings, some ten times slower than tiles.
std::optional<Totals> try_ruled_lanes(const Product& product, const ArithmeticSettings& settings,
                                      Flags raised) {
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
                                                product.multiplies, sums.data(), raised);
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
    poll_host();
    const std::optional<Word> quick = shortcut ? shortcut->compute(i, flags) : std::nullopt;
    const Rounded total = quick ? Rounded{*quick} : sum.compute(i);
    result.set(i, total.word);
    flags |= total.flags;
  }
  return {std::move(result).finish(), flags};
}

ElementType accumulator_for(const Product& product, const ArithmeticSettings& settings) {
  if (settings.device) {
    return formats::float32;
  }
  return settings.sums.accumulator ? *settings.sums.accumulator : product.lhs.element_type();
}

Totals sum_on_unit(const Product& product, const DeviceRule& rule, Path path, Flags flags) {
  const Contraction contraction = product.contraction_of(product.lhs, product.rhs);
  TensorBuffer sums{formats::float32, product.shape};
  if (path == Path::exact || !lanes::contract_on_device(contraction, rule, sums.data(), flags)) {
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const Rounded total = sum_on_device(contraction, rule, i);
      sums.set(i, total.word);
      flags |= total.flags;
    }
  }
  return {std::move(sums).finish(), flags};
}

/// The operands are in memory.
Totals sum_at_once(const Product& product, const ArithmeticSettings& settings, Path path,
                   Flags raised) {
  if (settings.device) {
    return sum_on_unit(product, *settings.device, path, raised);
  }
  const ElementType& type = product.lhs.element_type();
  if (path == Path::fastest && type.is_float()) {
    const auto in_runs = [&](const Format& accumulator, Flags flags) {
      return product.widened_to(accumulator, [&](Contraction contraction) {
        return sum_in_runs(std::move(contraction), product.shape, settings.sums, flags);
      });
    };
    auto totals = try_tiles(product, settings, raised, in_runs).or_else([&] {
      return try_ruled_lanes(product, settings, raised);
    });
    if (totals) {
      return std::move(*totals);
    }
  }
  if (path == Path::fastest && type.is_integer() && type.width() == 32) {
    if (auto totals = try_short_integers(product)) {
      return std::move(*totals);
    }
  }
  const OrderedSum sum{product.contraction_of(product.lhs, product.rhs), settings,
                       product.multiplies};
  std::optional<Binary128Sums> shortcut;
  if (path == Path::fastest && type == formats::float128 &&
      settings == ArithmeticSettings{.key = settings.key}) {
    shortcut.emplace(sum.contraction());
  }
  return sum_one_by_one(sum, shortcut, {accumulator_for(product, settings), product.shape}, raised);
}

/// Forward sums over one axis, in tiles. They go on from each panel of `length` terms to the next.
Totals sum_by_terms(const Product& product, Index length, const Format& accumulator, Flags flags) {
  const Index terms = product.lhs.shape().back();
  TensorBuffer sums{accumulator, product.shape};
  Arithmetic widener;
  for (Index start = 0; start < terms; start += length) {
    const auto part_of = [&](const Tensor& operand) {
      const Index count = std::min(length, terms - start);
      const Tensor part = slice(operand, operand.rank() - 1, start, count).loaded();
      return part.element_type() == accumulator ? part : widener.cast(part, accumulator);
    };
    const Tensor lhs = part_of(product.lhs);
    const Tensor rhs = part_of(product.rhs);
    lanes::contract(product.contraction_of(lhs, rhs), sums.data(), flags, start > 0);
  }
  return {std::move(sums).finish(), flags | widener.flags()};
}

/// Whole sums, for each `length` indices of a batch or line axis of one operand.
Totals sum_by_lines(const Product& product, bool is_of_rhs, Index axis, Index length,
                    const ArithmeticSettings& settings, Path path, Flags flags) {
  const bool is_batch = axis < product.batch_rank;
  const Index row_rank = product.lhs.rank() - product.batch_rank - product.term_rank;
  const Index result_axis = is_of_rhs && !is_batch ? axis + row_rank : axis;
  const Index extent = product.shape[result_axis];
  TensorBuffer sums{accumulator_for(product, settings), product.shape};
  const Indices& strides = sums.layout().strides;
  const auto results_in = [&](Index count) {
    return static_cast<std::uint64_t>(count * strides[result_axis]);
  };
  for (Index start = 0; start < extent; start += length) {
    const Index count = std::min(length, extent - start);
    Product panel = product;
    panel.lhs = is_batch || !is_of_rhs ? slice(product.lhs, axis, start, count) : product.lhs;
    panel.rhs = is_batch || is_of_rhs ? slice(product.rhs, axis, start, count) : product.rhs;
    panel.shape = product.shape.with(result_axis, count);
    panel.numbering = {results_in(start), results_in(count), results_in(extent)};
    panel.load();
    const Totals totals = sum_at_once(panel, settings, path, flags);
    sums.place(totals.sums, {panel.shape, strides, start * strides[result_axis]});
    flags |= totals.flags;
  }
  return {std::move(sums).finish(), flags};
}

/// One operand has many pieces. Where it can, each panel is one of them.
Totals sum_in_panels(Product product, const ArithmeticSettings& settings, Path path, Flags raised) {
  const bool is_of_rhs = has_many_pieces(product.rhs);
  const Tensor large = is_of_rhs ? product.rhs : product.lhs;
  const Indices order = storage_order(large);
  if (order[0] >= product.batch_rank) {
    Tensor& other = is_of_rhs ? product.lhs : product.rhs;
    other = other.loaded();
  }
  const Index first_term = large.rank() - product.term_rank;
  if (order[0] < first_term) {
    return sum_by_lines(product, is_of_rhs, order[0], piece_length(large, order[0]), settings, path,
                        raised);
  }
  if (path == Path::fastest && large.element_type().is_float() && product.term_rank == 1 &&
      settings.sums.order == Order::forward && !settings.device) {
    const auto by_terms = [&](const Format& accumulator, Flags flags) {
      return sum_by_terms(product, piece_length(large, order[0]), accumulator, flags);
    };
    if (auto totals = try_tiles(product, settings, raised, by_terms)) {
      return std::move(*totals);
    }
  }
  const auto axis = std::ranges::find_if(order, [&](Index each) { return each < first_term; });
  if (axis == order.end()) {
    product.load();
    return sum_at_once(product, settings, path, raised);
  }
  // Each panel now takes something from every piece, so there had better be few.
  constexpr Index pieces_in_panel = 8;
  const Index line_size = large.element_count() / large.shape()[*axis];
  const Index length = pieces_in_panel * large.supplier()->piece_size() / line_size;
  return sum_by_lines(product, is_of_rhs, *axis, std::max<Index>(length, 1), settings, path,
                      raised);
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
  ArithmeticSettings settings = type.is_float() ? settings_ : ArithmeticSettings{};
  settings.device.reset();
  const Tensor sums = accumulate(lhs, rhs, batch_rank, term_rank, multiplies, settings);
  return sums.element_type() == type ? sums : cast(sums, type);
}

Tensor Arithmetic::contract_on_device(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                                      Index term_rank) {
  return accumulate(lhs, rhs, batch_rank, term_rank, true, settings_);
}

Tensor Arithmetic::accumulate(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                              Index term_rank, bool multiplies, ArithmeticSettings settings) {
  const Shape shape = lhs.shape().before(lhs.rank() - term_rank) +
                      rhs.shape().between(batch_rank, rhs.rank() - term_rank);
  if (lhs.element_count() == 0 || rhs.element_count() == 0) {
    return Tensor::splat(settings.device ? formats::float32 : lhs.element_type(), shape, Word{});
  }
  settings.key = next_key();
  Product product{lhs, rhs, batch_rank, term_rank, shape, multiplies};
  const bool goes_in_panels = !is_recording() && (has_many_pieces(lhs) || has_many_pieces(rhs));
  if (!goes_in_panels && (lhs.is_deferred() || rhs.is_deferred())) {
    product.load();
  }
  Totals totals = goes_in_panels ? sum_in_panels(product, settings, path_, flags_)
                                 : sum_at_once(product, settings, path_, flags_);
  flags_ |= totals.flags;
  if (is_recording()) {
    // This holds the operands, to whose storage the sum points.
    totals.sums = recording_->add(totals.sums, [product, settings](Index element) {
      const Contraction contraction = product.contraction_of(product.lhs, product.rhs);
      Recording::Story story = settings.device
                                   ? tell_device_sum(contraction, *settings.device, element)
                                   : tell_sum({contraction, settings, product.multiplies},
                                              product.lhs, product.rhs, element);
      if (product.multiplies) {
        story.factors =
            first_factors(product.lhs, product.rhs, product.batch_rank, product.term_rank, element);
      }
      return story;
    });
  }
  return totals.sums;
}

}  // namespace ulpscope
