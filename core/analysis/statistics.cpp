#include "analysis/statistics.hpp"

#include <functional>

#include "analysis/doubles.hpp"
#include "analysis/in_parts.hpp"
#include "tensor/pieces.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

using Doubles = std::span<const double>;

void add_error(NodeStatistics& statistics, double value, double reference, double gap) {
  statistics.has.add(value, reference, gap);
  statistics.nans += static_cast<Index>(std::isnan(value) && !std::isnan(reference));
}

/// A node is not to blame for passing on a NaN or an infinity, in whatever form.
void add_error_made(NodeStatistics& statistics, double value, double exact, double gap) {
  if (std::isfinite(exact)) {
    statistics.made.add(value, exact, gap);
  }
}

/// For formats that binary64 holds. Ordinary runs are added at once.
void add_errors(NodeStatistics& statistics, Doubles values, Doubles exact, Doubles reference) {
  if (!statistics.has.try_to_add(values, reference)) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      add_error(statistics, values[i], reference[i], values[i] - reference[i]);
    }
  }
  if (!statistics.made.try_to_add(values, exact)) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      add_error_made(statistics, values[i], exact[i], values[i] - exact[i]);
    }
  }
}

NodeStatistics measure_part(std::span<const Tensor> part) {
  const auto& [stored, exact, reference] = std::tie(part[0], part[1], part[2]);
  NodeStatistics statistics{.element = stored.element_type()};
  if (!stored.element_type().is_float()) {
    // These are nearly always equal, and comparing is far quicker than converting.
    statistics.has = stored == reference ? Distance{} : measure_distance(stored, reference);
    statistics.made = stored == exact ? Distance{} : measure_distance(stored, exact);
    return statistics;
  }
  const bool has_ends = reaches_ends(stored);
  const Tensor meant = has_ends ? with_ends_of(stored, exact) : exact;
  const Tensor wanted = has_ends ? with_ends_of(stored, reference) : reference;
  // Distances are taken in the wider of two formats, unless binary64 holds both.
  const bool are_doubles =
      fits_doubles(stored.element_type()) && fits_doubles(exact.element_type());
  if (!are_doubles) {
    for_each_double(std::bind_front(add_error, std::ref(statistics)), stored, wanted,
                    difference(stored, wanted));
    for_each_double(std::bind_front(add_error_made, std::ref(statistics)), stored, meant,
                    difference(stored, meant));
  }
  RangeCounter range{stored.element_type().format()};
  ExponentCounter exponents;
  const auto add_run = [&](Doubles values, Doubles exact_values, Doubles references) {
    if (are_doubles) {
      add_errors(statistics, values, exact_values, references);
    }
    range.add(exact_values, values);
    exponents.add(exact_values);
  };
  for_each_run(add_run, stored, meant, wanted);
  statistics.result = range.total();
  statistics.exponents = exponents.total();
  return statistics;
}

}  // namespace

void NodeStatistics::add(const NodeStatistics& other) {
  element = element ? element : other.element;
  has.add(other.has);
  made.add(other.made);
  flags |= other.flags;
  nans += other.nans;
  result.add(other.result);
  operands.add(other.operands);
  exponents.add(other.exponents);
}

bool NodeStatistics::overflows() const {
  return ulpscope::has(flags, Flags::overflow) || result.beyond() + operands.beyond() > 0;
}

bool NodeStatistics::meets_range() const {
  return overflows() || ulpscope::has(flags, Flags::underflow) ||
         result.zeroed + result.subnormal + operands.zeroed + operands.subnormal > 0;
}

NodeStatistics measure_node(const Tensor& stored, const Tensor& exact, const Tensor& reference) {
  if (stored.is_deferred() || exact.is_deferred() || reference.is_deferred()) {
    NodeStatistics statistics{.element = stored.element_type()};
    const auto add_piece = [&](std::span<const Tensor> pieces) {
      statistics.add(measure_node(pieces[0], pieces[1], pieces[2]));
    };
    // A transposed weight is read as it lies.
    const Indices order = storage_order(stored);
    for_each_piece({permute(stored, order), permute(exact, order), permute(reference, order)},
                   add_piece);
    return statistics;
  }
  return measure_in_parts(std::array{stored, exact, reference}, measure_part);
}

}  // namespace ulpscope
