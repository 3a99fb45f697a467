#include "ops/quantise.hpp"

#include <algorithm>
#include <utility>

#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/quantising/in_pieces.hpp"
#include "ops/quantising/quantised.hpp"
#include "ops/rules.hpp"
#include "support/lists.hpp"
#include "tensor/pieces.hpp"

namespace ulpscope::ops {
namespace {

constexpr std::array format_attributes{"exponent_bits", "fraction_bits", "bias", "encoding"};

/// "int2", "uint2" and so on, and "nf4": the elements that are no float format.
std::vector<ElementType> named_elements() {
  std::vector elements{nf4()};
  for (int bits = Quantisation::least_integer_bits; bits <= Quantisation::most_integer_bits;
       ++bits) {
    elements.emplace_back(IntegerFormat{.is_signed = true, .width = bits});
    elements.emplace_back(IntegerFormat{.is_signed = false, .width = bits});
  }
  return elements;
}

std::string element_name(const ElementType& element) { return to_text(element); }

template <class Enum, std::size_t Size>
Enum chosen(const Node& node, std::string_view attribute,
            const std::array<std::string_view, Size>& names) {
  return static_cast<Enum>(std::ranges::find(names, node.choice(attribute)) - names.begin());
}

ElementType quantised_element(const Node& node) {
  if (node.attributes.has("element")) {
    const std::vector<ElementType> elements = named_elements();
    return *std::ranges::find(elements, node.choice("element"), element_name);
  }
  const auto field = [&](std::string_view name) { return static_cast<int>(node.integer(name)); };
  return Format{field("exponent_bits"), field("fraction_bits"), field("bias"),
                chosen<Encoding>(node, "encoding", encoding_names)};
}

void check_quantised_element(const Node& node) {
  const bool is_named = node.attributes.has("element");
  for (const char* const name : format_attributes) {
    if (node.attributes.has(name) == is_named) {
      fail(error(codes::invalid_attribute,
                 "a quantisation has either an element or all four fields of a format")
               .in_field(name));
    }
  }
  if (is_named) {
    return;
  }
  if (const auto fault =
          format_fault(node.integer("exponent_bits"), node.integer("fraction_bits"),
                       node.integer("bias"), chosen<Encoding>(node, "encoding", encoding_names))) {
    fail(error(codes::invalid_type, *fault).in_field("exponent_bits"));
  }
  if (quantised_element(node).width() > RoundingRule::max_width) {
    fail(error(codes::limit_exceeded, "elements have at most ", RoundingRule::max_width, " bits"));
  }
}

Shape quantise_shape(const Check& check) {
  checked_axes(check, "axes", check.shape());
  check_quantised_element(check.node);
  const Quantisation quantisation = quantisation_of(check.node);
  if (const auto fault = quantisation.fault()) {
    fail(error(codes::invalid_attribute, *fault).in_field("scale"));
  }
  if (quantisation.is_dynamic() && quantisation.saturates) {
    fail(error(codes::invalid_attribute, "saturate goes with no scaling, or a fixed scale")
             .in_field("saturate"));
  }
  return check.shape();
}

Tensor quantise_kernel(const Call& call) {
  const Quantisation quantisation = quantisation_of(call.node);
  if (quantisation.saturates && quantisation.scaling == Scaling::none) {
    const Tensor elements = call.arithmetic.saturating_cast(call.operand(), quantisation.element);
    return in_type(call.arithmetic, elements, call.element());
  }
  return quantise(call.arithmetic, call.operand(), quantisation, call.node.list("axes"));
}

/// A formula's cast is of no product, so it has no summed axes, and the reference keeps it.
std::optional<int> quantised_precision(const Node& node) {
  return node.list("axes").empty() ? std::nullopt
                                   : std::optional{quantisation_of(node).precision()};
}

Tensor quantise_at_once(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                        const Indices& axes, const std::optional<Spread>& whole,
                        const ElementObserver& observer) {
  const Quantised parts = to_elements(arithmetic, x, quantisation, axes, whole);
  if (observer) {
    observer(parts.scaled, quantisation.has_zero_point()
                               ? Arithmetic{}.subtract(parts.elements, *parts.scales->zero_points)
                               : parts.elements);
  }
  return in_type(arithmetic, from_elements(arithmetic, parts), x.element_type());
}

}  // namespace

Tensor quantise(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                const Indices& axes, const ElementObserver& observer) {
  if (x.element_count() == 0) {
    return x;
  }
  // Draws go by an element's place among the groups of the whole tensor.
  if (!x.is_deferred() || arithmetic.draws() || arithmetic.is_recording()) {
    return quantise_at_once(arithmetic, x.loaded(), quantisation, axes, std::nullopt, observer);
  }
  const auto listener = std::make_shared<ElementObserver>(observer);
  Tensor result = quantise_in_pieces(
      arithmetic, x, quantisation, axes,
      [=](Arithmetic& inner, const Tensor& piece, const Indices& own_axes,
          const std::optional<Spread>& whole) {
        return quantise_at_once(inner, piece, quantisation, own_axes, whole, *listener);
      });
  if (observer) {
    // It sees each piece once, and not when one is made again.
    for_each_piece({result}, [](std::span<const Tensor>) {});
    *listener = nullptr;
  }
  return result;
}

Attributes quantise_attributes(const Quantisation& quantisation, const Indices& axes) {
  Attributes attributes;
  if (quantisation.element.is_float()) {
    const Format& format = quantisation.element.format();
    attributes = {{"exponent_bits", Index{format.exponent_bits}},
                  {"fraction_bits", Index{format.fraction_bits}},
                  {"bias", Index{format.bias}},
                  {"encoding", text(encoding_names[std::to_underlying(format.encoding)])}};
  } else {
    attributes.set("element", element_name(quantisation.element));
  }
  attributes.set("scaling", text(scaling_names[std::to_underlying(quantisation.scaling)]));
  attributes.set("axes", axes);
  if (quantisation.scaling == Scaling::fixed) {
    attributes.set("scale", quantisation.scale);
  }
  if (quantisation.zero_point) {
    attributes.set("zero_point", *quantisation.zero_point);
  }
  if (quantisation.scaling == Scaling::group) {
    attributes.set("group_size", quantisation.group_size);
  }
  if (quantisation.has_tiles) {
    attributes.set("tiles", true);
  }
  if (quantisation.saturates) {
    attributes.set("saturate", true);
  }
  return attributes;
}

Quantisation quantisation_of(const Node& node) {
  const auto number = [&](std::string_view name) {
    return node.attributes.has(name) ? std::optional{node.integer(name)} : std::nullopt;
  };
  return {.element = quantised_element(node),
          .scaling = chosen<Scaling>(node, "scaling", scaling_names),
          .scale = node.attributes.has("scale") ? node.choice("scale") : "",
          .zero_point = number("zero_point"),
          .group_size = number("group_size").value_or(0),
          .has_tiles = is_set(node, "tiles"),
          .saturates = is_set(node, "saturate")};
}

Operators quantisations() {
  using enum AttributeType;
  return {
      {.kind = quantise_kind,
       .tag = "quant",
       .description = "Scales, rounds to a small type and scales back. It keeps the type",
       .parents = {1},
       .attributes = {{"exponent_bits", natural, true},
                      {"fraction_bits", natural, true},
                      {"bias", natural, true},
                      {"encoding", choice, true, {encoding_names.begin(), encoding_names.end()}},
                      {"element", choice, true, mapped(named_elements(), element_name)},
                      {"scaling", choice, false, {scaling_names.begin(), scaling_names.end()}},
                      {"scale", text, true},
                      {"zero_point", natural, true},
                      {"group_size", natural, true},
                      {"tiles", boolean, true},
                      {"saturate", boolean, true},
                      {"axes", naturals}},
       .shape_rule = quantise_shape,
       .kernel = quantise_kernel,
       .reads_in_pieces = true,
       .rounds_to = quantised_precision},
  };
}

}  // namespace ulpscope::ops
