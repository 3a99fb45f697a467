#include "tasks/onnx_export/expressible.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "codecs/format_names.hpp"
#include "precision/quantisation_spelling.hpp"

namespace ulpscope::onnx {
namespace {

bool is_computed_in(const Format& format) {
  return std::ranges::contains(
      std::array{formats::float16, formats::bfloat16, formats::float32, formats::float64}, format);
}

bool is_code_format(const Format& format) {
  const auto is_it = [&](const char* name) { return find_format(name) == format; };
  return std::ranges::any_of(std::array{"float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2",
                                        "float8_e5m2fnuz", "float4_e2m1fn"},
                             is_it);
}

void require_expressible(const Quantisation& quantisation, bool is_of_weights) {
  const ElementType& element = quantisation.element;
  const auto refuse = [&](std::string_view why) {
    fail(inexpressible(setting_of(quantisation, is_of_weights), why,
                       "quantise to integers, float8_e4m3fn, float8_e5m2 or float4_e2m1fn"));
  };
  if (quantisation.scaling == Scaling::nvfp4) {
    refuse("DequantizeLinear has one level of scales, and this has two");
  }
  if (element.is_integer() || (element.is_float() && is_code_format(element.format()))) {
    return;
  }
  if (!element.is_float() || !is_computed_in(element.format())) {
    refuse(text("DequantizeLinear does not read ", element));
  }
  if (quantisation.scaling != Scaling::none || quantisation.saturates) {
    refuse(text("a Cast to ", element, " neither scales nor saturates"));
  }
}

/// Only the casts to fp8 can saturate. Beside them the rest need not, if it has float32's range.
bool saturates_harmlessly(const Precision& precision) {
  const auto is_scaled = [](const std::optional<Quantisation>& quantisation) {
    return quantisation && (quantisation->is_dynamic() || quantisation->saturates);
  };
  const bool has_half = std::ranges::contains(formats_in(precision), formats::float16);
  return is_scaled(precision.operands) &&
         is_scaled(precision.weights.or_else([&] { return precision.operands; })) && !has_half;
}

std::vector<std::string> settings_in(const Precision& precision) {
  const std::string spelling = to_text(precision);
  return std::views::split(spelling, ',') | std::ranges::to<std::vector<std::string>>();
}

void require_expressible(const Precision& precision) {
  for (const auto& [key, format] :
       {std::pair{"", precision.base}, {"autocast=", precision.autocast}}) {
    if (format && !is_computed_in(*format)) {
      fail(inexpressible(
          text(key, *format), "its operators do not compute in that format",
          "use float16 or bfloat16, and give a narrower one to weights= or operands="));
    }
  }
  // Whatever is not copied here, such as a setting that plans gain later, is refused.
  Precision carried{.base = precision.base,
                    .compute = precision.compute,
                    .autocast = precision.autocast,
                    .operands = precision.operands,
                    .weights = precision.weights,
                    .needs_weights = precision.needs_weights,
                    .reaches_tables = precision.reaches_tables};
  carried.rounding.saturates = saturates_harmlessly(precision);
  if (precision.sums.accumulator == precision.compute) {
    carried.sums.accumulator = precision.compute;
  }
  const std::vector<std::string> known = settings_in(carried);
  for (const std::string& setting : settings_in(precision)) {
    if (!std::ranges::contains(known, setting)) {
      fail(inexpressible(setting, "how a node sums and rounds is up to the runtime",
                         text("take ", setting, " out of the plan")));
    }
  }
  if (precision.operands) {
    require_expressible(*precision.operands, false);
  }
  if (precision.weights) {
    require_expressible(*precision.weights, true);
  }
}

}  // namespace

Diagnostic inexpressible(std::string_view setting, std::string_view why, std::string fix) {
  return error(codes::unsupported, "ONNX cannot express ", setting, ": ", why)
      .with_fix(std::move(fix));
}

std::string setting_of(const Quantisation& quantisation, bool is_of_weights) {
  return (is_of_weights ? "weights=" : "operands=") + spellings::spell(quantisation);
}

void require_expressible(const Plan& plan) {
  require_expressible(plan.precision);
  for (const NodeRule& rule : plan.rules) {
    require_expressible(rule.precision);
  }
}

void require_expressible(const Treatment& treatment, const Origin& origin, const Format& declared) {
  if (treatment.is_unquantised) {
    fail(inexpressible(text(name_text(origin.name), '.', unquantised_part),
                       "its codes would have to lie between the integers",
                       "quantise the original model again, with this tensor left out")
             .at(origin));
  }
  const Format stored = treatment.stored(declared);
  const Format working = treatment.working(declared);
  if ((working == formats::float32 || working == formats::float64) && working.holds(stored)) {
    return;
  }
  if (const auto& compute = treatment.precision.compute) {
    fail(inexpressible(text("compute=", *compute), "inside a node, runtimes compute in float32",
                       "use compute=float32"));
  }
  fail(inexpressible(
      text(stored, " without compute=float32"),
      "that rounds every step inside a node, where runtimes compute in float32",
      text("add compute=float32 to the plan, as in ", treatment.precision, ",compute=float32")));
}

void require_own_roundings_kept(const Treatment& treatment, const Origin& origin) {
  const bool rounds = origin.kind.starts_with("Cast") || origin.kind.ends_with("QuantizeLinear");
  if (!rounds || !origin.element || !origin.element->is_float() || origin.element->width() >= 16) {
    return;
  }
  if (const Format stored = treatment.stored(origin.element->format()); stored != origin.element) {
    fail(
        inexpressible(to_text(stored), text("it would replace this node's own ", *origin.element),
                      text("give the operator ", origin.kind, " the plan declared,compute=float32"))
            .at(origin));
  }
}

}  // namespace ulpscope::onnx
