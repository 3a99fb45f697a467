#include "analysis/verdict/error_limit.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "ops/table.hpp"
#include "precision/integer_quantisers.hpp"
#include "precision/unrounded.hpp"
#include "precision/weight_roles.hpp"

namespace ulpscope {

int least_precision(const Program& program, const Treatments& treatments) {
  std::optional<int> least;
  const auto consider_bits = [&](int bits) { least = std::min(bits, least.value_or(bits)); };
  const auto consider = [&](const Format& format) { consider_bits(format.precision()); };
  for (const IntegerQuantiser& quantiser : find_integer_quantisers(program)) {
    consider_bits(Quantisation{quantised_type(program, quantiser)}.precision());
  }
  for (const Node& node : program.nodes) {
    if (const auto bits = saved_rounding(node)) {
      consider_bits(*bits);
    }
    if (node.arithmetic.device) {
      consider(node.arithmetic.device->unit.operands);
    }
    if (node.type.element.is_float()) {
      // Keeping nodes wide is a way to meet the limit, so it must not move it.
      const Treatment treatment{treatments[node.origin].precision};
      consider(treatment.stored(node.type.element.format()));
      consider(treatment.working(node.type.element.format()));
      if (const auto& accumulator = treatment.precision.sums.accumulator;
          accumulator && has_sums(node)) {
        consider(*accumulator);
      }
      if (const auto table = treatment.table_quantisation(); table && reads_table(program, node)) {
        consider_bits(table->precision());
      }
      for (const bool is_weight : {false, true}) {
        if (const auto quantisation = treatment.quantisation(is_weight);
            quantisation && is_product(node)) {
          consider_bits(quantisation->precision());
        }
      }
    }
  }
  return least.value_or(formats::float64.precision());
}

double usual_error(int precision) {
  // Healthy models lose a third of a narrow format's bits, and one more. Of a wide format most may
  // go before anyone minds. The result is cut to one digit, so that people can read it.
  const double bits = std::min((2.0 * precision / 3) - 1, (precision / 4.0) + 4);
  const double digits = bits * std::log10(2.0);
  const auto exponent = static_cast<int>(std::ceil(digits));
  const std::string decimal = text(std::lround(std::pow(10, exponent - digits)), "e-", exponent);
  return std::strtod(decimal.c_str(), nullptr);
}

Limit limit_for(std::optional<double> given, double usual) {
  // Healthy models in bfloat16, the narrowest format that is shipped unchecked, stay within these.
  constexpr Limit shippable{.error = 0.05, .decisions = 0.01};
  return given ? Limit{*given}
               : Limit{std::min(usual, shippable.error), std::min(usual, shippable.decisions)};
}

}  // namespace ulpscope
