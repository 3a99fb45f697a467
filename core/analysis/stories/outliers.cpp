// A few large channels that share a scale with the rest, which then have few steps left.

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/doubles.hpp"
#include "analysis/stories/story.hpp"
#include "analysis/wording.hpp"
#include "ops/factors.hpp"
#include "ops/quantise.hpp"
#include "precision/integer_quantisers.hpp"
#include "support/figures.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// An outlier is this many times a usual channel.
constexpr double least_excess = 8;
/// The test makes copies of the operand.
constexpr Index most_elements = Index{1} << 24;

/// The channels of one axis, parted into outliers and the rest.
struct Channels {
  Index axis;
  /// By channel.
  std::vector<double> peaks;
  double usual;

  [[nodiscard]] double largest() const { return std::ranges::max(peaks); }
  [[nodiscard]] bool is_outlier(double peak) const { return peak >= least_excess * usual; }

  /// `values` with zeros in place of the outliers, or of the rest.
  [[nodiscard]] Tensor only(bool outliers, const Tensor& values) const {
    TensorBuffer mask{ElementType::boolean(), Shape{std::ssize(peaks)}};
    for (std::size_t i = 0; i < peaks.size(); ++i) {
      mask.set(i, Word{is_outlier(peaks[i]) == outliers ? 1U : 0U});
    }
    return select(broadcast(std::move(mask).finish(), values.shape(), {axis}), values,
                  constant(values, 0));
  }
};

std::optional<Channels> channels_on(const Tensor& values, Index axis) {
  const Index extent = values.shape()[axis];
  const Index run = values.shape().from(axis + 1).element_count();
  std::vector<double> peaks(extent);
  Index place = 0;
  const auto add = [&](double value) {
    double& peak = peaks[(place++ / run) % extent];
    peak = std::max(peak, std::abs(value));
  };
  for_each_double(add, values);
  // Channels that are all zero lose nothing. The lower third stands for the usual ones, since the
  // large ones may be the greater part, as boxes beside scores are.
  std::vector<double> sorted = peaks;
  std::erase(sorted, 0);
  std::ranges::sort(sorted);
  if (sorted.empty()) {
    return std::nullopt;
  }
  const Channels channels{axis, std::move(peaks), sorted[(sorted.size() - 1) / 3]};
  return channels.is_outlier(sorted.back()) ? std::optional{channels} : std::nullopt;
}

/// The axis on which the largest channel stands out most.
std::optional<Channels> most_uneven(const Tensor& values) {
  std::optional<Channels> found;
  for (Index axis = 0; axis < values.rank() && values.element_count() <= most_elements; ++axis) {
    const auto channels = values.shape()[axis] > 1 ? channels_on(values, axis) : std::nullopt;
    if (channels && (!found || channels->usual <= found->usual)) {
      found = channels;
    }
  }
  return found;
}

using Quantiser = std::function<Tensor(const Tensor&)>;

/// A scale that follows the values must serve the usual channels far better without the outliers. A
/// fixed one must serve the outliers far better than the rest.
std::optional<Story> tell_outlier(const Inquiry& inquiry, OriginId origin, const Tensor& values,
                                  const Quantiser& quantise, bool is_dynamic) {
  const std::optional<Channels> channels = most_uneven(values);
  if (!channels) {
    return std::nullopt;
  }
  const auto error_in = [&](bool outliers, const Tensor& quantised) {
    return measure_distance(channels->only(outliers, quantised), channels->only(outliers, values))
        .relative_error();
  };
  const Tensor quantised = quantise(values);
  const double error = error_in(false, quantised);
  const double otherwise = is_dynamic ? 2 * error_in(false, quantise(channels->only(false, values)))
                                      : 4 * error_in(true, quantised);
  if (error <= otherwise) {
    return std::nullopt;
  }
  const std::vector<double>& peaks = channels->peaks;
  const Index channel = std::ranges::max_element(peaks) - peaks.begin();
  const Index count =
      std::ranges::count_if(peaks, [&](double peak) { return channels->is_outlier(peak); });
  const double ratio = channels->largest() / channels->usual;
  return Story{
      .kind = Story::Kind::outlier,
      .origin = origin,
      .message = text(count == 1 ? text("An outlier channel sets")
                                 : text(grouped(count), " outlier channels of ",
                                        grouped(std::ssize(peaks)), " set"),
                      " the scale in ", wording::mention((*inquiry.program->origins)[origin]),
                      ": channel ", channel, " of axis ", channels->axis, " reaches ",
                      figure(channels->largest()), ", ", figure(ratio),
                      " times a usual one, and the usual ones are off by ", proportion(error), "."),
      .remedy =
          "Give them scales of their own: quantise by channel or in small groups, keep values "
          "of different sizes in separate tensors, or divide those channels by a factor that "
          "the next weights take up, as SmoothQuant does.",
      .count = count,
      .total = std::ssize(peaks),
      .magnitude = channels->largest(),
      .ratio = ratio,
      .axis = channels->axis,
      .channel = channel};
}

}  // namespace

std::optional<Story> find_outlier(Inquiry& inquiry, OriginId suspect) {
  const RunnableProgram& program = inquiry.column.planned->program;
  const std::vector<IntegerQuantiser> own_quantisers = find_integer_quantisers(*program);
  Execution run{program, inquiry.arguments};
  run.ignore_flags();
  std::optional<Story> story;
  // Of a node in a loop, the first iterations will do.
  constexpr int most_tried = 4;
  int tried = 0;
  for (NodeId id = 0; id < program->nodes.size() && !story && tried < most_tried; ++id) {
    const Node& node = program->nodes[id];
    const std::vector<ops::QuantisedOperand> operands = ops::quantised_operands(*program, node);
    const bool is_own = std::ranges::contains(own_quantisers, id, &IntegerQuantiser::division);
    if (node.origin != suspect || (operands.empty() && !is_own)) {
      continue;
    }
    inquiry.count_runs(static_cast<int>(++tried == 1));
    run.advance_to(id);
    if (is_own) {
      const Quantiser quantise = [&](const Tensor& values) {
        Arithmetic arithmetic{node.arithmetic};
        const Tensor& scale = run.value(node.parents[1]);
        const Tensor steps =
            arithmetic.add(arithmetic.divide(values, scale), constant(values, 1, 2));
        return arithmetic.multiply(arithmetic.apply(Operation::floor, {steps}), scale);
      };
      story = tell_outlier(inquiry, suspect, run.value(node.parents[0]), quantise, false);
    }
    for (const auto& [parent, quantisation, axes] : operands) {
      const Quantiser quantise = [&](const Tensor& values) {
        Arithmetic arithmetic{node.arithmetic};
        return ops::quantise(arithmetic, values, quantisation, axes);
      };
      story = story ? story
                    : tell_outlier(inquiry, suspect, run.value(parent), quantise,
                                   quantisation.is_dynamic());
    }
  }
  return story;
}

}  // namespace ulpscope
