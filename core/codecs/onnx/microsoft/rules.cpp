#include "codecs/onnx/microsoft/rules.hpp"

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {

Rules microsoft_rules() {
  Rules rules;
  for (const auto family :
       {microsoft::attention_rules, microsoft::cached_attention_rules, microsoft::fused_rules,
        microsoft::normalisation_rules, microsoft::packed_weight_rules, microsoft::quantised_rules,
        microsoft::recurrent_rules}) {
    rules.append_range(family());
  }
  return rules;
}

namespace microsoft {

void refuse_input(const Site& site, std::size_t place, std::string_view name) {
  if (site.optional_input(place)) {
    site.refuse(codes::unsupported, "is not supported with its input ", name);
  }
}

void refuse_flags(const Site& site, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (site.flag(name)) {
      site.refuse(codes::unsupported, "is not supported with ", name, " ", site.integer(name));
    }
  }
}

Value with_bias(const Site& site, const Value& x, std::size_t place) {
  const Value wide = widened(x);
  if (!site.optional_input(place)) {
    return wide;
  }
  const Shape features = x.shape().from(std::max<Index>(x.rank() - 1, 0));
  return wide + widened(input_of_shape(site, place, features));
}

std::optional<double> stated_scale(const Site& site) {
  const double scale = site.real("scale", 0);
  if (scale < 0) {
    site.refuse(codes::unsupported, "is not supported with a negative scale");
  }
  return scale != 0 ? std::optional{scale} : std::nullopt;
}

}  // namespace microsoft
}  // namespace ulpscope::onnx
