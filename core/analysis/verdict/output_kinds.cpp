#include "analysis/verdict/output_kinds.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "analysis/doubles.hpp"
#include "analysis/verdict/row_measures.hpp"
#include "ops/table.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace ulpscope {
namespace {

using Basis = OutputReading::Basis;

constexpr Index shortest_waveform = 1024;
constexpr Index fewest_pixels = 256;

bool has_any_word(const std::string& name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
}

bool can_be(OutputKind kind, const TensorType& type) {
  if (kind == OutputKind::scores || kind == OutputKind::embeddings) {
    const auto axis = kind == OutputKind::scores ? class_axis(type.shape) : row_axis(type.shape);
    return type.element.is_float() && axis.has_value();
  }
  return kind != OutputKind::classes || !type.element.is_float();
}

/// The order settles names such as "logits_per_image", "audio_embeds" and "class_loss".
std::optional<OutputKind> kind_by_name(const std::string& name, const Shape& shape) {
  if (has_any_word(name, {"loss", "grad"}) || is_named_as_cache(name)) {
    return OutputKind::values;
  }
  if (has_any_word(name, {"logit", "score", "prob", "class"})) {
    return OutputKind::scores;
  }
  if (has_any_word(name, {"embed", "hidden", "pooler"})) {
    return OutputKind::embeddings;
  }
  if (has_any_word(name, {"box"}) && shape.rank() > 0 && shape.back() == 4) {
    return OutputKind::values;
  }
  if (has_any_word(name, {"audio", "wav"}) && shape.element_count() >= shortest_waveform) {
    return OutputKind::sound;
  }
  return std::nullopt;
}

/// The first node back from `id` that is `wanted`, by way of the nodes that `passes` allows.
const Node* find_behind(const Program& program, NodeId id,
                        const std::function<bool(const Node&)>& wanted,
                        const std::function<bool(const Node&)>& passes) {
  std::vector<bool> is_reached(id + 1);
  is_reached[id] = true;
  for (NodeId place = id + 1; place-- > 0;) {
    const Node& node = program.nodes[place];
    if (!is_reached[place] || !passes(node)) {
      continue;
    }
    if (wanted(node)) {
      return &node;
    }
    for (const NodeId parent : node.parents) {
      is_reached[parent] = true;
    }
  }
  return nullptr;
}

/// Whether neighbours are far closer than the values are to their mean, as no classes' scores are.
bool is_smooth(std::span<const double> row) {
  double sum = 0;
  double squares = 0;
  double steps = 0;
  for (std::size_t i = 1; i < row.size(); ++i) {
    sum += row[i];
    squares += row[i] * row[i];
    steps += (row[i] - row[i - 1]) * (row[i] - row[i - 1]);
  }
  return 2 * steps < squares - (sum * sum / static_cast<double>(row.size() - 1));
}

/// Even a low note swings about its mean several times, which a ramp or a bell curve does not.
bool swings(std::span<const double> row) {
  constexpr Index fewest_crossings = 8;
  const double mean =
      std::accumulate(row.begin(), row.end(), 0.0) / static_cast<double>(row.size());
  Index crossings = 0;
  for (std::size_t i = 1; i < row.size(); ++i) {
    crossings += static_cast<Index>((row[i - 1] < mean) != (row[i] < mean));
  }
  return crossings >= fewest_crossings;
}

/// A vocabulary is as long, but comes of a matrix, and not of a convolution along it.
bool is_waveform(const SeenOutput& output) {
  const Shape& shape = output.runs[0].shape();
  if (shape.rank() == 0 || shape.back() < shortest_waveform) {
    return false;
  }
  // Some exports put several axes of one between the batch and the time.
  const bool is_mono_or_stereo = shape.from(1).element_count() <= 2 * shape.back();
  if (!is_mono_or_stereo) {
    return false;
  }
  const Node* const product =
      find_behind(output.program, output.source, is_product, [&](const Node& node) {
        return node.type.shape.rank() > 0 && node.type.shape.back() == shape.back();
      });
  if (product != nullptr) {
    return operator_of(*product).convolves;
  }
  const Rows rows{output.runs[0], shape.rank() - 1};
  return is_smooth(rows[0]) && swings(rows[0]);
}

/// A cross-entropy is never negative, and has a logarithm after the model's last product.
bool is_loss(const SeenOutput& output) {
  const auto is_logarithm = [](const Node& node) { return operator_of(node).is_logarithm; };
  if (find_behind(output.program, output.source, is_logarithm,
                  [](const Node& node) { return !is_product(node); }) == nullptr) {
    return false;
  }
  bool is_negative = false;
  for (const Tensor& run : output.runs) {
    for_each_double([&](double value) { is_negative |= value < 0; }, run);
  }
  return !is_negative;
}

bool has_unit_rows(const Tensor& tensor, Index axis) {
  const Rows rows{tensor, axis};
  for (Index row = 0; row < rows.count(); ++row) {
    double squares = 0;
    for (const double value : rows[row]) {
      squares += value * value;
    }
    if (!(std::abs(squares - 1) < 1e-4)) {
      return false;
    }
  }
  return true;
}

/// The three colours of a picture go from dark to bright together, which no logits do.
bool has_range_of_bytes(const Tensor& tensor) {
  const Rows pixels{tensor, 1};
  double darkest = HUGE_VAL;
  double brightest = -HUGE_VAL;
  for (Index pixel = 0; pixel < pixels.count(); ++pixel) {
    darkest = std::min(darkest, std::ranges::max(pixels[pixel]));
    brightest = std::max(brightest, std::ranges::max(pixels[pixel]));
  }
  return brightest - darkest > 64;
}

/// Four axes or more. Most such maps are of features or colours, and a few are of classes.
OutputReading guess_map(const Tensor& tensor) {
  const Shape& shape = tensor.shape();
  if (shape[1] == 3 && has_range_of_bytes(tensor)) {
    return {OutputKind::picture};
  }
  const auto has_colours_along = [&](Index axis) {
    return (shape[axis] == 1 || shape[axis] == 3) &&
           shape.from(1).element_count() / shape[axis] >= fewest_pixels;
  };
  const bool is_picture = shape.rank() == 4 && (has_colours_along(1) || has_colours_along(3));
  return {is_picture ? OutputKind::picture : OutputKind::values, Basis::hunch};
}

OutputReading guess_floats(const SeenOutput& output, const std::string& name) {
  const Tensor& first = output.runs[0];
  const Shape& shape = first.shape();
  // What takes no input, such as a formula, classifies nothing, whatever its vectors look like.
  if (output.program.inputs.empty() || output.is_one_per_sample || first.element_count() == 0) {
    return {OutputKind::values};
  }
  const std::optional<Index> axis = class_axis(shape);
  if (axis && Distributions::of(output.runs, *axis).are_probabilities) {
    return {OutputKind::scores};
  }
  if (const auto named = kind_by_name(name, shape); named && can_be(*named, first.type())) {
    return {*named};
  }
  if (is_waveform(output)) {
    return {OutputKind::sound};
  }
  if (shape.rank() > 3 && shape.from(2).element_count() > 1) {
    return guess_map(first);
  }
  const std::string operation = lower_case(output.program.origin_of(output.source).kind);
  if (!axis || operation.contains("loss") || (output.shares == Shares::none && is_loss(output))) {
    return {OutputKind::values};
  }
  const bool is_normalised =
      has_any_word(operation, {"layernorm", "rmsnorm"}) || has_unit_rows(first, *axis);
  return is_normalised && output.shares == Shares::none
             ? OutputReading{OutputKind::embeddings}
             : OutputReading{OutputKind::scores, Basis::hunch};
}

}  // namespace

Shares shares_in(const Program& program, NodeId source, std::span<const Tensor> runs,
                 const OutputHint& hint) {
  const std::string operation = lower_case(program.origin_of(source).kind);
  const bool is_sigmoid = operation.ends_with("sigmoid") || operation.ends_with("logistic");
  // JAX writes both a sigmoid and a softmax as quotients.
  const bool has_sign = is_sigmoid || operation.ends_with("softmax") ||
                        operation.ends_with("divide") || lower_case(hint.name).contains("prob");
  if (!has_sign || !runs[0].element_type().is_float() || !lie_from_zero_to_one(runs)) {
    return Shares::none;
  }
  return is_sigmoid ? Shares::independent : Shares::some;
}

bool is_named_as_cache(std::string_view name) {
  const std::string lower = lower_case(name);
  return has_any_word(lower, {"past_", "cache"}) ||
         (lower.contains("present") && !lower.contains("represent"));
}

OutputKind parse_output_kind(std::string_view name) {
  const Index place =
      std::ranges::find(output_kind_names, lower_case(name)) - output_kind_names.begin();
  if (place == std::ssize(output_kind_names)) {
    const auto names = mapped(output_kind_names, [](std::string_view each) { return text(each); });
    throw ArgumentError{text("an output's kind is ", listed(names, "or", names.size()),
                             ", and not ", in_quotes(name))};
  }
  return static_cast<OutputKind>(place);
}

OutputHints hints_for(const std::vector<std::string>& names, const StatedKinds& stated) {
  OutputHints hints = mapped(names, [](const std::string& name) { return OutputHint{name}; });
  for (const auto& [name, kind] : stated) {
    if (name != any_output && !std::ranges::contains(names, name)) {
      constexpr std::size_t most_listed = 10;
      throw ArgumentError{text("the model has no output called ", in_quotes(name), ", only ",
                               listed(names, "and", most_listed))};
    }
    for (OutputHint& hint : hints) {
      if (hint.name == name || (name == any_output && !hint.is_singled_out)) {
        hint.stated = kind;
        hint.is_singled_out = hint.name == name || names.size() == 1;
      }
    }
  }
  return hints;
}

OutputReading read_output(const SeenOutput& output, const OutputHint& hint) {
  const TensorType type = output.runs[0].type();
  if (hint.stated) {
    const bool fits = can_be(*hint.stated, type);
    if (fits && (hint.is_singled_out || type.element.is_float())) {
      return {*hint.stated, Basis::statement};
    }
    if (hint.is_singled_out && type.shape.element_count() > 0) {
      throw ArgumentError{text(
          "the output ", in_quotes(hint.name), " is ", type, ", but ",
          output_kind_names[std::to_underlying(*hint.stated)], " are ",
          *hint.stated == OutputKind::classes ? "integers or bools" : "rows of several floats")};
    }
  }
  return type.element.is_float() ? guess_floats(output, lower_case(hint.name))
                                 : OutputReading{OutputKind::classes};
}

}  // namespace ulpscope
