#include "analysis/statistics.hpp"

#include "analysis/doubles.hpp"

namespace ulpscope {
namespace {

/// Adds ordinary runs at once, and leaves the others to `visit`, as `for_each_difference` calls it.
template <class Visit>
void add_distance(Distance& distance, const Tensor& tensor, const Tensor& reference, Visit visit) {
  if (!fits_doubles(tensor.element_type()) || !fits_doubles(reference.element_type())) {
    for_each_difference(tensor, reference, visit);
    return;
  }
  const auto add_run = [&](std::span<const double> x, std::span<const double> y) {
    if (!distance.try_to_add(x, y)) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        visit(x[i], y[i], x[i] - y[i]);
      }
    }
  };
  for_each_run(add_run, as_doubles(tensor), as_doubles(reference));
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
  NodeStatistics statistics{.element = stored.element_type()};
  if (!stored.element_type().is_float()) {
    // These are nearly always equal, and comparing is far quicker than converting.
    statistics.has = stored == reference ? Distance{} : measure_distance(stored, reference);
    statistics.made = stored == exact ? Distance{} : measure_distance(stored, exact);
    return statistics;
  }
  const Tensor doubles = as_doubles(stored);
  // Distances are taken in the wider of two formats, unless binary64 holds both.
  const Tensor& values = fits_doubles(stored.element_type()) ? doubles : stored;
  add_distance(statistics.has, values, with_ends_of(stored, reference),
               [&](double x, double y, double gap) {
                 statistics.has.add(x, y, gap);
                 statistics.nans += static_cast<Index>(std::isnan(x) && !std::isnan(y));
               });
  // A node is not to blame for passing on a NaN or an infinity, in whatever form.
  const Tensor meant = with_ends_of(stored, exact);
  add_distance(statistics.made, values, meant, [&](double x, double y, double gap) {
    if (std::isfinite(y)) {
      statistics.made.add(x, y, gap);
    }
  });
  statistics.result = measure_range(meant, doubles, stored.element_type().format());
  statistics.exponents = exponent_histogram(meant);
  return statistics;
}

}  // namespace ulpscope
