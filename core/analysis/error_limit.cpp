#include "analysis/error_limit.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "precision/products.hpp"

namespace ulpscope {

Format narrowest_format(const Program& program, const Treatments& treatments) {
  std::optional<Format> narrowest;
  const auto consider = [&](const Format& format) {
    narrowest = narrowest && narrowest->precision() <= format.precision() ? *narrowest : format;
  };
  for (const Node& node : program.nodes) {
    if (node.type.element.is_float()) {
      // Keeping nodes wide is a way to meet the limit, so it must not move it.
      const Treatment treatment{treatments[node.origin].precision};
      consider(treatment.stored(node.type.element.format()));
      consider(treatment.working(node.type.element.format()));
      if (const auto& accumulator = treatment.precision.sums.accumulator;
          accumulator && has_sums(node)) {
        consider(*accumulator);
      }
      for (const bool is_weight : {false, true}) {
        if (const auto quantisation = treatment.quantisation(is_weight);
            quantisation && is_product(node)) {
          consider(quantisation->element);
        }
      }
    }
  }
  return narrowest.value_or(formats::float64);
}

double default_error_limit(const Format& narrowest) {
  // Healthy models lose a third of a narrow format's bits, and one more. Of a wide format most may
  // go before anyone minds. The result is cut to one digit, so that people can read it.
  const double precision = narrowest.precision();
  const double bits = std::min((2 * precision / 3) - 1, (precision / 4) + 4);
  const double digits = bits * std::log10(2.0);
  const auto exponent = static_cast<int>(std::ceil(digits));
  const std::string decimal = text(std::lround(std::pow(10, exponent - digits)), "e-", exponent);
  return std::strtod(decimal.c_str(), nullptr);
}

}  // namespace ulpscope
