#include "codecs/stablehlo/operations.hpp"

#include <algorithm>

#include "support/lists.hpp"

namespace ulpscope::stablehlo {

std::span<const Row> rows() {
  constexpr Elements any = any_type;
  constexpr Elements floats{"floats", [](auto& type) { return type.is_float(); }};
  constexpr Elements numbers{"floats or integers", [](auto& type) { return !type.is_bool(); }};
  constexpr Elements signed_numbers{"floats or signed integers", [](auto& type) {
                                      return type.is_float() || type.integer_format().is_signed;
                                    }};
  constexpr Elements integers{"integers", [](auto& type) { return type.is_integer(); }};
  constexpr Elements bits{"integers or bools", [](auto& type) { return !type.is_float(); }};
  // Of two rows with one kind, the first is the one written.
  static const std::vector<Row> table{
      {"stablehlo.multiply", "mul_elem", any, {}, "ulpscope.and"},
      {"stablehlo.add", "add", any, {}, "ulpscope.or"},
      {"stablehlo.maximum", "max_elem", any, {}, "ulpscope.or"},
      {"stablehlo.minimum", "min_elem", any, {}, "ulpscope.and"},
      {"stablehlo.divide", "div", numbers, {}, "", "ulpscope.divide"},
      {"stablehlo.subtract", "sub", numbers},
      {"stablehlo.constant", "const"},
      {"stablehlo.broadcast_in_dim", "ulpscope.broadcast", any, {{"broadcast_dimensions", "dims"}}},
      {"stablehlo.reshape", "reshape"},
      {"stablehlo.transpose", "permute", any, {{"perm", "dims", "permutation"}}},
      {"stablehlo.reverse", "ulpscope.reverse", any, {{"dimensions", "dims"}}},
      {"stablehlo.concatenate", "concat", any, {{"axis", "dim", "dimension"}}},
      {"stablehlo.slice", "ulpscope.slice"},
      {"stablehlo.pad",
       "ulpscope.pad",
       any,
       {{"edge_padding_low", "low"},
        {"edge_padding_high", "high"},
        {"interior_padding", "interior"}}},
      {"stablehlo.dynamic_slice", "ulpscope.dynamic_slice", any, {{"slice_sizes", "sizes"}}},
      {"stablehlo.dynamic_update_slice", "ulpscope.dynamic_update_slice"},
      {"stablehlo.iota", "ulpscope.iota", numbers, {{"iota_dimension", "dim"}}},
      {"stablehlo.gather", "ulpscope.gather"},
      {"stablehlo.scatter", "ulpscope.scatter"},
      {"stablehlo.get_dimension_size", "const"},
      {"stablehlo.optimization_barrier", "detach"},

      {"stablehlo.reduce", "ulpscope.reduce", any, {{"dimensions", "dimensions"}}},
      {"stablehlo.reduce_window", "ulpscope.reduce_window"},
      {"stablehlo.select_and_scatter", "ulpscope.select_and_scatter"},
      {"stablehlo.dot_general", "ulpscope.dot"},
      {"stablehlo.dot", "ulpscope.dot"},
      {"stablehlo.convolution", "ulpscope.convolution"},
      {"stablehlo.sort", "ulpscope.sort"},
      {"stablehlo.map", "ulpscope.map"},
      {"stablehlo.map", "ulpscope.fixed_map"},
      {"chlo.top_k", "ulpscope.top_k", any, {{"k", "k"}}},

      {"stablehlo.compare", "ulpscope.compare"},
      {"stablehlo.select", "ulpscope.select"},
      {"stablehlo.clamp", "ulpscope.clamp"},
      {"stablehlo.convert", "cast", any, {}, "ulpscope.convert", "ulpscope.convert"},
      {"stablehlo.bitcast_convert", "ulpscope.bitcast"},
      {"stablehlo.reduce_precision", "ulpscope.reduce_precision", floats},
      {"stablehlo.is_finite", "ulpscope.is_finite"},

      {"stablehlo.negate", "neg", numbers},
      {"stablehlo.power", "pow", numbers},
      {"stablehlo.remainder", "ulpscope.remainder", numbers},
      {"stablehlo.abs", "abs", signed_numbers},
      {"stablehlo.sign", "ulpscope.sign", signed_numbers},
      {"chlo.square", "mul_elem", numbers},
      {"stablehlo.sqrt", "ulpscope.sqrt", floats},
      {"stablehlo.rsqrt", "ulpscope.rsqrt", floats},
      {"stablehlo.cbrt", "ulpscope.cbrt", floats},
      {"stablehlo.exponential", "exp", floats},
      {"stablehlo.exponential_minus_one", "ulpscope.expm1", floats},
      {"stablehlo.log", "ulpscope.log", floats},
      {"stablehlo.log_plus_one", "ulpscope.log1p", floats},
      {"stablehlo.logistic", "ulpscope.logistic", floats},
      {"stablehlo.tanh", "tanh", floats},
      {"stablehlo.sine", "sin", floats},
      {"stablehlo.cosine", "cos", floats},
      {"stablehlo.tan", "ulpscope.tan", floats},
      {"chlo.tan", "ulpscope.tan", floats},
      {"stablehlo.atan2", "ulpscope.atan2", floats},
      {"chlo.asin", "ulpscope.asin", floats},
      {"chlo.acos", "ulpscope.acos", floats},
      {"chlo.sinh", "ulpscope.sinh", floats},
      {"chlo.cosh", "ulpscope.cosh", floats},
      {"chlo.asinh", "ulpscope.asinh", floats},
      {"chlo.acosh", "ulpscope.acosh", floats},
      {"chlo.atanh", "ulpscope.atanh", floats},
      {"chlo.erf", "erf", floats},
      {"chlo.erfc", "ulpscope.erfc", floats},
      {"stablehlo.floor", "ulpscope.floor", floats},
      {"stablehlo.ceil", "ulpscope.ceil", floats},
      {"stablehlo.round_nearest_even", "ulpscope.round_even", floats},
      {"stablehlo.round_nearest_afz", "ulpscope.round_away", floats},

      {"stablehlo.and", "ulpscope.and", bits},
      {"stablehlo.or", "ulpscope.or", bits},
      {"stablehlo.xor", "ulpscope.xor", bits},
      {"stablehlo.not", "ulpscope.not", bits},
      {"stablehlo.shift_left", "ulpscope.shift_left", integers},
      {"stablehlo.shift_right_logical", "ulpscope.shift_right_logical", integers},
      {"stablehlo.shift_right_arithmetic", "ulpscope.shift_right_arithmetic", integers},
      {"stablehlo.popcnt", "ulpscope.popcount", integers},
      {"stablehlo.count_leading_zeros", "ulpscope.leading_zeros", integers},

      {"stablehlo.case", "ulpscope.branch"},
      {"stablehlo.if", "ulpscope.branch"},
      {"stablehlo.while"},
      {"stablehlo.composite"},
      {"func.call"},
  };
  return table;
}

std::string_view Row::kind_on(const ElementType& type) const {
  const std::string_view special = type.is_bool() ? kind_on_bools : kind_on_integers;
  return type.is_float() || special.empty() ? kind : special;
}

const Row* find_row(std::string_view name) {
  const auto found = std::ranges::find(rows(), name, &Row::name);
  return found != rows().end() ? &*found : nullptr;
}

const Row* find_row_of_kind(std::string_view kind) {
  const auto found = std::ranges::find_if(
      rows(), [&](const Row& row) { return row.kind == kind || row.kind_on_integers == kind; });
  return found != rows().end() ? &*found : nullptr;
}

bool is_combiner(std::string_view name) {
  return is_one_of(name, {"add", "multiply", "maximum", "minimum", "and", "or", "xor"});
}

}  // namespace ulpscope::stablehlo
