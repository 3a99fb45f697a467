#include "analysis/statistics.hpp"

#include "analysis/doubles.hpp"

namespace ulpscope {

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
  for_each_difference(stored, reference, [&](double x, double y, double gap) {
    statistics.has.add(x, y, gap);
    statistics.nans += static_cast<Index>(std::isnan(x) && !std::isnan(y));
  });
  // A node is not to blame for passing on a NaN or an infinity, in whatever form.
  for_each_difference(stored, exact, [&](double x, double y, double gap) {
    if (std::isfinite(y)) {
      statistics.made.add(x, y, gap);
    }
  });
  statistics.result = measure_range(exact, stored);
  statistics.exponents = exponent_histogram(exact);
  return statistics;
}

}  // namespace ulpscope
