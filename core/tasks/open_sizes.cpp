#include "tasks/open_sizes.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "engine/checker.hpp"
#include "engine/cut.hpp"
#include "engine/interpreter.hpp"
#include "engine/obstacles.hpp"
#include "graph/dataflow.hpp"
#include "support/whole_number.hpp"

namespace ulpscope {
namespace {

enum class AxisUse : std::uint8_t {
  batch,
  colours,
  mel_bands,
  /// Of a picture, and of any other tensor with several spatial axes.
  side,
  map_side,
  tokens,
  /// Along a tensor of floats.
  steps,
  waveform,
  /// What a cache holds, and that together with the new tokens.
  past,
  total,
};

struct Proposal {
  Index tokens;
  Index steps;
  Index side;
  Index past;
};

/// Sides are multiples of 32 or more, as strided networks need. Some models take no empty cache,
/// some have few positions, and Whisper takes 3,000 frames and no other number.
constexpr auto proposals = std::to_array<Proposal>({
    {16, 16, 224, 0},
    {16, 16, 224, 4},
    {8, 8, 256, 0},
    {64, 64, 64, 0},
    {4, 3000, 512, 0},
    {2, 1024, 32, 0},
});

bool mentions_any(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
}

AxisUse spatial_use(const std::string& input, const std::vector<Extent>& extents, Index axis) {
  const auto is_colours = [](const Extent& extent) { return extent.size == 1 || extent.size == 3; };
  if (extents.size() > 4) {
    return AxisUse::map_side;
  }
  if (is_colours(extents[1]) || is_colours(extents[3]) || input.contains("pixel")) {
    const bool has_open_colours = axis == 1 && !is_colours(extents[3]);
    return has_open_colours ? AxisUse::colours : AxisUse::side;
  }
  const bool is_all_open = std::ranges::all_of(std::span{extents}.subspan(1), &Extent::is_open);
  return is_all_open && axis == 1 ? AxisUse::colours : AxisUse::map_side;
}

/// `input` is its name in lower case.
AxisUse use_of_axis(const std::string& input, const Parameter& parameter, Index axis) {
  const std::vector<Extent>& extents = *parameter.extents;
  const std::string symbol = lower_case(extents[axis].symbol);
  // An extent with no name is called after its input, which says nothing of the axis.
  const std::string name = symbol.starts_with(input + ':') ? "" : symbol;
  const bool is_length = mentions_any(name, {"seq", "len", "time", "frames", "tokens"});
  if (name.contains("batch") || (axis == 0 && extents.size() > 1 && !is_length)) {
    return AxisUse::batch;
  }
  if (name.contains("channel")) {
    return AxisUse::colours;
  }
  if (input.contains("pixel_mask")) {
    return AxisUse::side;
  }
  const bool is_last = axis + 1 == std::ssize(extents);
  if (name.contains("total") || (input.contains("mask") && is_last && !input.contains("encoder"))) {
    return AxisUse::total;
  }
  if (!parameter.element.is_float() && extents.size() < 4) {
    return AxisUse::tokens;
  }
  if (mentions_any(input, {"past", "cache"}) || name.contains("past")) {
    return AxisUse::past;
  }
  if (extents.size() >= 4 && !input.contains("mask")) {
    return spatial_use(input, extents, axis);
  }
  if (mentions_any(name, {"feature_size", "mel"}) && !is_length) {
    return AxisUse::mel_bands;
  }
  const bool is_sound = mentions_any(input, {"audio", "wav", "input_values", "speech", "pcm"});
  return is_sound || name.contains("samples") ? AxisUse::waveform : AxisUse::steps;
}

/// The parts of a text between separators, without spaces.
std::vector<std::string> parts_between(std::string_view whole, char separator) {
  std::vector<std::string> parts{""};
  for (const char character : whole) {
    if (character == separator) {
      parts.emplace_back();
    } else if (character != ' ') {
      parts.back() += character;
    }
  }
  return parts;
}

class SizeChooser {
 public:
  SizeChooser(const Model& model, const std::vector<Parameter>& parameters, const Sizes& settled)
      : settled_{settled} {
    for (const Parameter& parameter : parameters) {
      const std::string input = lower_case(name_text((*model.origins)[parameter.origin].name));
      for (Index axis = 0; parameter.extents && axis < std::ssize(*parameter.extents); ++axis) {
        if (const Extent& extent = (*parameter.extents)[axis]; extent.is_open()) {
          const AxisUse use = use_of_axis(input, parameter, axis);
          // A mask is as long as whatever else has its dimension.
          AxisUse& known = uses_.try_emplace(extent.symbol, use).first->second;
          known = known == AxisUse::total ? use : known;
        }
      }
    }
  }

  [[nodiscard]] Sizes choose(const Proposal& proposal) const {
    Sizes sizes;
    for (const auto& [symbol, use] : uses_) {
      if (!settled_.contains(symbol)) {
        sizes[symbol] = value_of_sum(symbol, proposal).value_or(size_for(use, proposal));
      }
    }
    return sizes;
  }

 private:
  /// Exporters often give one dimension several names, so a settled size serves all of its use.
  [[nodiscard]] std::optional<Index> settled_size(AxisUse wanted) const {
    for (const auto& [symbol, use] : uses_) {
      if (use == wanted && settled_.contains(symbol)) {
        return settled_.at(symbol);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool has(AxisUse wanted) const {
    return std::ranges::any_of(uses_, [&](const auto& entry) { return entry.second == wanted; });
  }

  [[nodiscard]] Index size_for(AxisUse use, const Proposal& proposal) const {
    if (const auto size = settled_size(use)) {
      return *size;
    }
    const auto total = settled_size(AxisUse::total);
    switch (use) {
      case AxisUse::batch:
        return 1;
      case AxisUse::colours:
        return 3;
      case AxisUse::mel_bands:
        return 80;
      case AxisUse::side:
        return proposal.side;
      case AxisUse::map_side:
        return std::min<Index>(proposal.side, 64);
      case AxisUse::tokens:
        return total ? std::max<Index>(*total - settled_size(AxisUse::past).value_or(0), 1)
                     : proposal.tokens;
      case AxisUse::steps:
        return proposal.steps;
      case AxisUse::waveform:
        return 16000;
      case AxisUse::past:
        return total ? std::max<Index>(*total - size_for(AxisUse::tokens, proposal), 0)
                     : proposal.past;
      case AxisUse::total:
        return (has(AxisUse::past) ? size_for(AxisUse::past, proposal) : 0) +
               size_for(masked_use(), proposal);
    }
    std::unreachable();
  }

  [[nodiscard]] AxisUse masked_use() const {
    constexpr std::array masked{AxisUse::tokens, AxisUse::waveform, AxisUse::steps};
    const auto found = std::ranges::find_if(masked, [&](AxisUse use) { return has(use); });
    return found != masked.end() ? *found : AxisUse::tokens;
  }

  [[nodiscard]] std::optional<Index> value_of_factor(const std::string& factor,
                                                     const Proposal& proposal) const {
    if (settled_.contains(factor)) {
      return settled_.at(factor);
    }
    return uses_.contains(factor) ? size_for(uses_.at(factor), proposal)
                                  : whole_number<Index>(factor);
  }

  /// Of a name such as "past_sequence_length + 1" or "2*s0", if the model has all of its parts.
  [[nodiscard]] std::optional<Index> value_of_sum(const std::string& symbol,
                                                  const Proposal& proposal) const {
    if (symbol.find_first_of("+*") == symbol.npos) {
      return std::nullopt;
    }
    Index sum = 0;
    for (const std::string& term : parts_between(symbol, '+')) {
      Index product = 1;
      for (const std::string& factor : parts_between(term, '*')) {
        const auto value = value_of_factor(factor, proposal);
        if (!value || *value < 0) {
          return std::nullopt;
        }
        product = saturating_multiply(product, *value);
      }
      sum = saturating_add(sum, product);
    }
    return sum;
  }

  const Sizes& settled_;
  std::map<std::string, AxisUse> uses_;
};

}  // namespace

std::vector<Sizes> propose_sizes(const Model& model, const std::vector<Parameter>& parameters,
                                 const Sizes& settled) {
  const SizeChooser chooser{model, parameters, settled};
  std::vector<Sizes> distinct;
  const auto add = [&](const Sizes& sizes) {
    if (!std::ranges::contains(distinct, sizes)) {
      distinct.push_back(sizes);
    }
  };
  for (const Proposal& proposal : proposals) {
    add(chooser.choose(proposal));
  }
  Sizes ones = distinct[0];
  for (auto& [symbol, size] : ones) {
    size = 1;
  }
  add(ones);
  return distinct;
}

bool runs_at_its_sizes(const CheckedProgram& program) {
  if (!find_obstacles(program).empty()) {
    return false;
  }
  const std::vector<bool> is_constant = find_constants(*program);
  NodeIds lookups;
  for (NodeId id = 0; id < program->nodes.size(); ++id) {
    if (is_constant[id] && program->nodes[id].attributes.has("checks_bounds")) {
      lookups.push_back(id);
    }
  }
  if (lookups.empty()) {
    return true;
  }
  const auto checked = check(ancestry_of(*program, {}, lookups).program);
  return !checked || interpret(*checked, {}).has_value();
}

}  // namespace ulpscope
