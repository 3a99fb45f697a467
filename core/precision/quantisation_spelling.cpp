#include "precision/quantisation_spelling.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/argument_error.hpp"
#include "support/text.hpp"
#include "support/whole_number.hpp"

namespace ulpscope::spellings {
namespace {

struct BlockFormat {
  std::string name;
  Quantisation quantisation;
};

std::vector<BlockFormat> block_formats() {
  constexpr Format e2m1 = Format::standard(2, 1, Encoding::finite);
  return {
      {"mxfp8", {Format::standard(4, 3, Encoding::finite_max_nan), Scaling::mx_down}},
      {"mxfp6", {Format::standard(2, 3, Encoding::finite), Scaling::mx_down}},
      {"mxfp4", {e2m1, Scaling::mx_down}},
      {"mxint8", {IntegerFormat{.width = 8}, Scaling::mx_down}},
      {"nvfp4", {e2m1, Scaling::nvfp4}},
      {"nf4", {.element = nf4(), .scaling = Scaling::group, .group_size = 64}},
  };
}

/// The N of "PREFIXN".
std::optional<Index> number_after(std::string_view prefix, std::string_view value) {
  const auto number = value.starts_with(prefix)
                          ? whole_number<std::uint64_t>(value.substr(prefix.size()))
                          : std::nullopt;
  return number && *number <= std::uint64_t{Shape::max_volume}
             ? std::optional{static_cast<Index>(*number)}
             : std::nullopt;
}

std::optional<Quantisation> find_integers(std::string_view name) {
  const bool is_signed = !name.starts_with('u');
  const auto bits = number_after(is_signed ? "int" : "uint", name);
  if (!bits) {
    return std::nullopt;
  }
  if (*bits < Quantisation::least_integer_bits || *bits > Quantisation::most_integer_bits) {
    throw ArgumentError{text("quantised integers have from ", Quantisation::least_integer_bits,
                             " to ", Quantisation::most_integer_bits, " bits, not ", *bits)};
  }
  // A whole channel is too much for so few levels.
  const bool needs_groups = *bits <= 4;
  return Quantisation{.element = IntegerFormat{is_signed, static_cast<int>(*bits)},
                      .scaling = needs_groups ? Scaling::group : Scaling::channel,
                      .group_size = needs_groups ? 32 : 0};
}

std::string name_of(const Quantisation& quantisation) {
  const ElementType& element = quantisation.element;
  if (quantisation.scaling == Scaling::nvfp4) {
    return "nvfp4";
  }
  const std::string prefix = quantisation.is_mx() ? "mx" : "";
  if (element.is_integer()) {
    return text(prefix, "int", element.width());
  }
  return quantisation.is_mx() ? text("mxfp", element.width()) : text(element);
}

/// Empty where the name says it.
std::string scale_text(const Quantisation& quantisation) {
  const Scaling scaling = quantisation.scaling;
  if (quantisation.has_tiles || scaling == Scaling::group) {
    return text(quantisation.has_tiles ? "tile:" : "group:", quantisation.group_length());
  }
  if (scaling > Scaling::group) {
    return scaling == Scaling::mx_up ? "up" : "";
  }
  return scaling == Scaling::fixed ? quantisation.scale
                                   : text(scaling_names[std::to_underlying(scaling)]);
}

}  // namespace

std::vector<std::string> quantisation_names() {
  std::vector<std::string> names{"int8", "int4"};
  for (const BlockFormat& block : block_formats()) {
    names.push_back(block.name);
  }
  return names;
}

std::optional<Quantisation> find_quantisation(std::string_view name) {
  const std::vector<BlockFormat> blocks = block_formats();
  const auto block = std::ranges::find(blocks, name, &BlockFormat::name);
  return block != blocks.end() ? block->quantisation : find_integers(name);
}

bool is_block_format(const Quantisation& quantisation) {
  return quantisation.scaling > Scaling::group || quantisation.element == nf4();
}

std::vector<std::string> scales_of(const Quantisation& quantisation) {
  if (quantisation.is_mx()) {
    return {"down", "up"};
  }
  if (quantisation.scaling == Scaling::nvfp4) {
    return {"group:16", "tile:16"};
  }
  std::vector<std::string> scales{"tensor", "channel", "group:N", "tile:N"};
  if (quantisation.element.is_float()) {
    scales.insert(scales.begin(), "none");
  }
  if (quantisation.element != nf4()) {
    scales.emplace_back("a positive number");
  }
  return scales;
}

std::optional<Quantisation> with_scale(Quantisation quantisation, std::string_view value) {
  const bool is_offered = std::ranges::contains(scales_of(quantisation), value);
  if (quantisation.scaling > Scaling::group) {
    if (quantisation.is_mx()) {
      quantisation.scaling = value == "up" ? Scaling::mx_up : Scaling::mx_down;
    }
    quantisation.has_tiles = value.starts_with("tile:");
    return is_offered ? std::optional{quantisation} : std::nullopt;
  }
  Quantisation scaled{quantisation.element};
  scaled.has_tiles = value.starts_with("tile:");
  const auto word = std::ranges::find(scaling_names, value);
  if (const auto size = number_after(scaled.has_tiles ? "tile:" : "group:", value); size > 0) {
    scaled.scaling = Scaling::group;
    scaled.group_size = *size;
  } else if (is_valid_scale(value) && quantisation.element != nf4()) {
    scaled.scaling = Scaling::fixed;
    scaled.scale = value;
  } else if (is_offered && word != scaling_names.end()) {
    scaled.scaling = static_cast<Scaling>(word - scaling_names.begin());
  } else {
    return std::nullopt;
  }
  scaled.zero_point = quantisation.zero_point;
  return scaled;
}

std::string spell(const Quantisation& quantisation) {
  std::string spelling = name_of(quantisation);
  if (quantisation.is_mx() && find_quantisation(spelling)->element != quantisation.element) {
    spelling += text(",element=", quantisation.element);
  }
  if (const std::string scale = scale_text(quantisation); !scale.empty()) {
    spelling += ",scale=" + scale;
  }
  if (quantisation.has_zero_point()) {
    spelling +=
        quantisation.zero_point ? text(",zero_point=", *quantisation.zero_point) : ",zero_point";
  }
  return spelling;
}

std::string in_words(const Quantisation& quantisation) {
  std::string name =
      name_of(quantisation) + (quantisation.has_zero_point() ? " with a zero point" : "");
  const Index length = quantisation.group_length();
  if (quantisation.has_tiles) {
    return text(name, ", in tiles of ", length, " by ", length);
  }
  switch (quantisation.scaling) {
    case Scaling::fixed:
      return text(name, " at the scale ", quantisation.scale);
    case Scaling::tensor:
    case Scaling::channel:
      return text(name, ", scaled by ", scale_text(quantisation));
    case Scaling::group:
      return text(name, ", in groups of ", length);
    case Scaling::mx_up:
      return name + ", scales rounded up";
    case Scaling::none:
    case Scaling::mx_down:
    case Scaling::nvfp4:
      break;
  }
  return name;
}

}  // namespace ulpscope::spellings
