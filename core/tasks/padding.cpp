#include "tasks/padding.hpp"

#include <algorithm>

#include "analysis/verdict/ragged.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

std::vector<Indices> own_lengths_in(const Tensor& marks, Index runs) {
  if (marks.rank() != 2 || marks.element_count() == 0 || marks.shape()[0] % runs != 0) {
    fail(error(codes::argument_mismatch, padding_name, " must have a row for each sample, but has ",
               "the shape ", marks.shape()));
  }
  const Index rows = marks.shape()[0];
  const Index length = marks.shape()[1];
  std::vector<Indices> lengths(runs);
  for (Index row = 0; row < rows; ++row) {
    Index own = length;
    while (own > 0 && marks.at((row * length) + own - 1) != Word{}) {
      --own;
    }
    lengths[row / (rows / runs)].push_back(own);
  }
  return lengths;
}

/// The program for samples half as long, if the model leaves their length open.
std::optional<CheckedProgram> for_shorter_samples(const Source& source,
                                                  std::vector<Tensor> arguments, Index length,
                                                  Index batch) {
  bool is_open = false;
  const std::vector<Parameter> parameters = source.parameters();
  for (std::size_t input = 0; input < parameters.size(); ++input) {
    const auto& extents = parameters[input].extents;
    for (Index axis = batch > 1 ? 1 : 0; axis < arguments[input].rank(); ++axis) {
      if (arguments[input].shape()[axis] == length && (!extents || (*extents)[axis].is_open())) {
        arguments[input] = slice(arguments[input], axis, 0, (length + 1) / 2);
        is_open = true;
      }
    }
  }
  if (!is_open) {
    return std::nullopt;
  }
  const Outcome<CheckedProgram> program = source.specialise(arguments);
  return program ? std::optional{*program} : std::nullopt;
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

}  // namespace

PaddedPositions locate_padding(const Source& source, const Prepared& prepared,
                               const Tensor& marks) {
  PaddedPositions padded{.own_lengths = own_lengths_in(marks, std::ssize(prepared.samples))};
  padded.length = marks.shape()[1];
  const Index batch = std::ssize(padded.own_lengths[0]);
  const auto shorter = for_shorter_samples(source, prepared.samples[0], padded.length, batch);
  const auto shape_of = [](const Program& program, std::size_t output) {
    return program.nodes[program.outputs[output]].type.shape;
  };
  for (std::size_t output = 0; output < prepared.program->outputs.size(); ++output) {
    const Shape shape = shape_of(*prepared.program, output);
    const Indices axes = shorter ? axes_that_differ(shape, shape_of(**shorter, output))
                                 : axis_of_length(shape, padded.length);
    const bool has_samples_apart =
        batch == 1 || (!axes.empty() && axes[0] > 0 && shape[0] == batch);
    padded.axes.push_back(has_samples_apart ? axes : Indices{});
  }
  return padded;
}

PaddedPositions infer_padding(const Source& source, const Prepared& prepared) {
  const auto names = mapped(prepared.report.inputs,
                            [](const InputUse& use) { return lower_case(name_text(use.name)); });
  const auto found = std::ranges::find(names, "attention_mask");
  // Beside a decoder's own ids, the mask is the encoder's.
  const auto is_of_decoder = [](const std::string& name) { return name.contains("decoder"); };
  if (found == names.end() || std::ranges::any_of(names, is_of_decoder)) {
    return {};
  }
  const std::vector<Tensor> masks = mapped(
      prepared.samples, [&](const std::vector<Tensor>& run) { return run[found - names.begin()]; });
  const ElementType type = masks[0].element_type();
  // A mask of floats may be added to the scores, and then has its zeros where the tokens are.
  if (type.is_float() || masks[0].rank() != 2 || masks[0].element_count() == 0 ||
      !have_one_shape(masks)) {
    return {};
  }
  const Tensor joined = masks.size() > 1 ? concatenate(masks, 0) : masks[0];
  const Tensor marks =
      Arithmetic{}.compare(joined, Comparison::equal, Tensor::splat(type, joined.shape(), Word{}));
  if (!contains(marks, true)) {
    return {};
  }
  PaddedPositions padded = locate_padding(source, prepared, marks);
  padded.is_inferred = true;
  // A mask that leaves a sample no position at all means something else.
  const auto has_empty = [](const Indices& lengths) { return std::ranges::contains(lengths, 0); };
  return std::ranges::any_of(padded.own_lengths, has_empty) ? PaddedPositions{} : padded;
}

}  // namespace ulpscope
