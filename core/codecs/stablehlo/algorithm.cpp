#include "codecs/stablehlo/algorithm.hpp"

#include "codecs/stablehlo/types.hpp"

namespace ulpscope::stablehlo {
namespace {

using ops::tf32;

Format read_format(Scanner& value) {
  const std::string_view name = value.peek_word();
  const std::optional<ElementType> element = name == "tf32" ? tf32 : element_named(name);
  if (!element || !element->is_float()) {
    value.refuse("a float type");
  }
  value.word();
  return element->format();
}

std::string write_format(const Format& format) {
  return format == tf32 ? "tf32" : write_element(format);
}

/// StableHLO does not say how operands are split, nor which of the partial products are summed.
void require_one_pass(Scanner& value, std::string_view field) {
  if (const Index count = value.integer(); count != 1) {
    fail(error(codes::unsupported, "ulpscope does not support algorithms that split their ",
               "operands, and this one has ", field, " = ", count)
             .with_fix("export the product with an algorithm of one pass, such as F32_F32_F32")
             .at(value.locate(field)));
  }
}

}  // namespace

ops::DotAlgorithm read_algorithm(Scanner value) {
  const Scanner start = value;
  if (value.peek() == '#') {
    value.name('#');
  }
  std::optional<Format> lhs;
  std::optional<Format> rhs;
  std::optional<Format> accumulator;
  value.expect("<");
  value.list_until(">", [&] {
    const Scanner before = value;
    const std::string_view field = value.word();
    value.expect("=");
    if (field == "lhs_precision_type") {
      lhs = read_format(value);
    } else if (field == "rhs_precision_type") {
      rhs = read_format(value);
    } else if (field == "accumulation_type") {
      accumulator = read_format(value);
    } else if (field == "lhs_component_count" || field == "rhs_component_count" ||
               field == "num_primitive_operations") {
      require_one_pass(value, field);
    } else if (field == "allow_imprecise_accumulation") {
      // It allows a device to be less precise, and does not ask for that.
      value.word();
    } else {
      before.refuse("a field of an algorithm");
    }
  });
  if (!lhs || !rhs || !accumulator) {
    start.refuse("an algorithm with the types of both operands and of the accumulator");
  }
  return {*lhs, *rhs, *accumulator};
}

std::string write_algorithm(const ops::DotAlgorithm& algorithm) {
  return text("<lhs_precision_type = ", write_format(algorithm.lhs),
              ", rhs_precision_type = ", write_format(algorithm.rhs),
              ", accumulation_type = ", write_format(algorithm.accumulator),
              ", lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1",
              ", allow_imprecise_accumulation = false>");
}

}  // namespace ulpscope::stablehlo
