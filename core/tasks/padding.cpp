#include "tasks/padding.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/verdict/ragged.hpp"
#include "analysis/verdict/yardstick.hpp"
#include "graph/dataflow.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

using Line = PaddedPositions::Line;
using Mask = PaddedPositions::Mask;

/// The part of a model that an input feeds, in the order in which they run. Next to "encoder_" ones
/// the plain names are the decoder's, and next to "decoder_" ones the encoder's.
enum class Half : std::uint8_t { encoder, plain, decoder };

/// The row-major lines of a matrix, true where `is_own` holds of the word.
template <class IsOwn>
std::vector<Line> marks_of(const Tensor& matrix, const IsOwn& is_own) {
  const Index length = matrix.shape()[1];
  std::vector<Line> lines(matrix.shape()[0], Line(length));
  for (Index place = 0; place < matrix.element_count(); ++place) {
    lines[place / length][place % length] = is_own(matrix.at(place));
  }
  return lines;
}

Indices axes_that_differ(const Shape& shape, const Shape& shorter) {
  Indices axes;
  for (Index axis = 0; axis < shape.rank() && shape.rank() == shorter.rank(); ++axis) {
    if (shape[axis] != shorter[axis]) {
      axes.push_back(axis);
    }
  }
  return axes;
}

/// A size alone may be a coincidence, and to take classes for positions would hide their errors.
/// So it counts only for the one such axis between the batch and the features.
Indices axis_of_length(const Shape& shape, Index length) {
  Indices axes;
  for (Index axis = 1; axis + 1 < shape.rank(); ++axis) {
    if (shape[axis] == length) {
      axes.push_back(axis);
    }
  }
  return axes.size() == 1 ? axes : Indices{};
}

/// Finds the axes of the outputs that each mask runs along.
class Locator {
 public:
  Locator(const Source& source, const Prepared& prepared)
      : source_{source},
        prepared_{prepared},
        names_{mapped(prepared.report.inputs,
                      [](const InputUse& use) { return lower_case(name_text(use.name)); })} {}

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  [[nodiscard]] Half half_of(std::size_t input) const {
    if (names_[input].contains("decoder")) {
      return Half::decoder;
    }
    return names_[input].contains("encoder") ? Half::encoder : Half::plain;
  }

  /// With no half, the mask is of all the inputs that have its length.
  void add(PaddedPositions& padded, Mask mask, std::optional<Half> half) const {
    const Index batch = std::ssize(mask[0]);
    const Index length = std::ssize(mask[0][0]);
    const Program& program = *prepared_.program;
    const auto shorter = for_shorter_samples(length, batch, half);
    padded.axes.resize(program.outputs.size());
    for (std::size_t output = 0; output < program.outputs.size(); ++output) {
      const Shape& shape = program.nodes[program.outputs[output]].type.shape;
      Indices axes;
      if (shorter) {
        axes = axes_that_differ(shape, (*shorter)->nodes[(*shorter)->outputs[output]].type.shape);
      } else if (!half || half == last_half_before(output)) {
        axes = axis_of_length(shape, length);
      }
      if (batch == 1 || (!axes.empty() && axes[0] > 0 && shape[0] == batch)) {
        padded.axes[output].append_range(mapped(
            axes, [&](Index axis) { return PaddedPositions::Axis{axis, padded.masks.size()}; }));
      }
    }
    padded.masks.push_back(std::move(mask));
  }

 private:
  /// The program for samples half as long, if the model leaves their length open.
  [[nodiscard]] std::optional<CheckedProgram> for_shorter_samples(Index length, Index batch,
                                                                  std::optional<Half> half) const {
    std::vector<Tensor> arguments = prepared_.samples[0];
    bool is_open = false;
    const std::vector<Parameter> parameters = source_.parameters();
    for (std::size_t input = 0; input < parameters.size(); ++input) {
      const auto& extents = parameters[input].extents;
      for (Index axis = batch > 1 ? 1 : 0; axis < arguments[input].rank(); ++axis) {
        if (arguments[input].shape()[axis] == length && (!half || half == half_of(input)) &&
            (!extents || (*extents)[axis].is_open())) {
          arguments[input] = slice(arguments[input], axis, 0, (length + 1) / 2);
          is_open = true;
        }
      }
    }
    if (!is_open) {
      return std::nullopt;
    }
    const Outcome<CheckedProgram> program = source_.specialise(arguments);
    return program ? std::optional{*program} : std::nullopt;
  }

  /// What a decoder gives runs along its own positions, though it has read the encoder's too.
  [[nodiscard]] Half last_half_before(std::size_t output) const {
    const Program& program = *prepared_.program;
    Half last = Half::encoder;
    for (std::size_t input = 0; input < names_.size(); ++input) {
      const OriginId origin = program.nodes[program.inputs[input]].origin;
      if (half_of(input) > last &&
          find_dependents(program, {&origin, 1})[program.outputs[output]]) {
        last = half_of(input);
      }
    }
    return last;
  }

  const Source& source_;
  const Prepared& prepared_;
  std::vector<std::string> names_;
};

/// The masks that the given tokens imply.
class MaskFinder {
 public:
  MaskFinder(const Prepared& prepared, const std::vector<std::string>& names)
      : prepared_{prepared}, names_{names} {}

  /// An input of integers or bools with a row for each sample. A mask of floats may be added to the
  /// scores, and then has its zeros where the tokens are.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    // Exporters add ":0" or ".1" to a name.
    const auto stem = [](std::string_view all) { return all.substr(0, all.find_first_of(":.")); };
    const std::size_t input = std::ranges::find(names_, name, stem) - names_.begin();
    if (input == names_.size()) {
      return std::nullopt;
    }
    const std::vector<Tensor> runs = runs_of(prepared_.samples, input);
    const bool fits = !runs[0].element_type().is_float() && runs[0].rank() == 2 &&
                      runs[0].element_count() > 0 && have_one_shape(runs);
    return fits ? std::optional{input} : std::nullopt;
  }

  [[nodiscard]] Mask of_zeros(std::size_t input) const {
    return mapped(runs_of(prepared_.samples, input), [](const Tensor& run) {
      return marks_of(run, [](const Word& word) { return word != Word{}; });
    });
  }

  /// Most decoders take no mask, since no token sees a later one. Theirs are padded at the end,
  /// with the token that the encoder's mask hides. The first may be that token too, as in T5.
  [[nodiscard]] Mask of_last_tokens(std::size_t ids, const Word& filler) const {
    return mapped(runs_of(prepared_.samples, ids), [&](const Tensor& run) {
      std::vector<Line> lines = marks_of(run, [&](const Word& word) { return word != filler; });
      for (Line& line : lines) {
        line[0] = true;
        std::fill(line.begin(), std::find(line.rbegin(), line.rend(), true).base(), true);
      }
      return lines;
    });
  }

  [[nodiscard]] std::optional<Word> first_hidden_token(std::size_t ids, std::size_t mask) const {
    for (const std::vector<Tensor>& run : prepared_.samples) {
      const bool lines_up = run[ids].shape() == run[mask].shape();
      for (Index place = 0; lines_up && place < run[mask].element_count(); ++place) {
        if (run[mask].at(place) == Word{}) {
          return run[ids].at(place);
        }
      }
    }
    return std::nullopt;
  }

 private:
  const Prepared& prepared_;
  const std::vector<std::string>& names_;
};

/// A mask that leaves a sample no position at all means something else.
bool marks_padding(const Mask& mask) {
  const auto lines = mask | std::views::join;
  const auto has = [](bool mark) {
    return [mark](const Line& line) { return std::ranges::contains(line, mark); };
  };
  return std::ranges::all_of(lines, has(true)) && std::ranges::any_of(lines, has(false));
}

}  // namespace

PaddedPositions locate_padding(const Source& source, const Prepared& prepared,
                               const Tensor& marks) {
  const Index runs = std::ssize(prepared.samples);
  if (marks.rank() != 2 || marks.element_count() == 0 || marks.shape()[0] % runs != 0) {
    fail(error(codes::argument_mismatch, padding_name, " must have a row for each sample, but has ",
               "the shape ", marks.shape()));
  }
  const Index batch = marks.shape()[0] / runs;
  Mask mask = mapped(std::views::iota(Index{0}, runs), [&](Index run) {
    return marks_of(slice(marks, 0, run * batch, batch),
                    [](const Word& word) { return word == Word{}; });
  });
  PaddedPositions padded;
  Locator{source, prepared}.add(padded, std::move(mask), std::nullopt);
  return padded;
}

PaddedPositions infer_padding(const Source& source, const Prepared& prepared) {
  const Locator locator{source, prepared};
  const MaskFinder finder{prepared, locator.names()};
  PaddedPositions padded{.is_inferred = true};
  const auto add = [&](Mask mask, std::size_t input) {
    if (marks_padding(mask)) {
      locator.add(padded, std::move(mask), locator.half_of(input));
    }
  };
  // Other masks may be true at the padding, or mark something else, as Longformer's global one
  // does.
  for (const std::string_view name :
       {"attention_mask", "input_mask", "encoder_attention_mask", "decoder_attention_mask"}) {
    if (const auto input = finder.find(name)) {
      add(finder.of_zeros(*input), *input);
    }
  }
  const auto ids = finder.find("input_ids");
  const auto mask = finder.find("attention_mask");
  const auto decoder_ids = finder.find("decoder_input_ids");
  if (ids && mask && decoder_ids && !finder.find("decoder_attention_mask")) {
    if (const auto filler = finder.first_hidden_token(*ids, *mask)) {
      add(finder.of_last_tokens(*decoder_ids, *filler), *decoder_ids);
    }
  }
  return padded;
}

}  // namespace ulpscope
