// Errors that are small at each step, and many.

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/damage.hpp"
#include "analysis/search/sightings.hpp"
#include "analysis/stories/story.hpp"
#include "analysis/wording.hpp"
#include "engine/costs.hpp"
#include "ops/table.hpp"
#include "support/figures.hpp"

namespace ulpscope {
namespace {

constexpr Index least_iterations = 8;
constexpr double least_growth = 4;

/// One step of a loop. An exporter that unrolls it leaves a node of the file for each iteration,
/// and those have one module, line and operator.
struct RepeatedStep {
  std::vector<OriginId> origins;
  Index copies = 0;
  double error = 0;
};

/// The suspect's own, or else the one after it that rounds and ends with the greatest error.
std::optional<RepeatedStep> repeated_step(const Inquiry& inquiry, std::optional<OriginId> suspect) {
  const Program& program = *inquiry.program;
  std::vector<Index> copies(inquiry.column.nodes.size());
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    if (inquiry.reference.planned.stored[id] && node.type.element.is_float()) {
      copies[node.origin] = node.frame ? copies[node.origin] + 1 : 1;
    }
  }
  std::map<std::string, RepeatedStep> steps;
  for (const OriginId id : origins_from(inquiry, suspect)) {
    const Origin& origin = (*program.origins)[id];
    const Provenance& place = origin.provenance;
    const NodeStatistics& node = inquiry.column.nodes[id];
    if (node.made.relative_error() > 0) {
      const bool may_be_unrolled = copies[id] == 1 && !place.source.empty();
      RepeatedStep& step =
          steps[may_be_unrolled ? text(place.module, " ", place.source, " ", origin.kind)
                                : text(id)];
      step.origins.push_back(id);
      step.copies += copies[id];
      step.error = node.has.relative_error();
    }
  }
  std::erase_if(steps, [](const auto& entry) { return entry.second.copies < least_iterations; });
  const auto best = std::ranges::max_element(steps, {}, [&](const auto& entry) {
    return std::pair{std::ranges::contains(entry.second.origins, suspect), entry.second.error};
  });
  return best != steps.end() ? std::optional{best->second} : std::nullopt;
}

/// Of the longest sum in a node of the file, or 0 if it has none.
Index most_terms(const Program& program, OriginId origin) {
  Index most = 0;
  for (const Node& node : program.nodes) {
    if (node.origin == origin && has_sums(node) && node.type.element.is_float()) {
      const Shape& read = program.nodes[node.parents[0]].type.shape;
      const Index folded =
          read.element_count() / std::max<Index>(node.type.shape.element_count(), 1);
      // A running sum or a softmax keeps its operand's shape, and does not say which axis it sums.
      most = std::max(most, product_terms(program, node).value_or(std::max<Index>(folded, 1)));
    }
  }
  return most;
}

}  // namespace

std::optional<Story> find_build_up(Inquiry& inquiry, std::optional<OriginId> suspect) {
  const std::optional<RepeatedStep> step = repeated_step(inquiry, suspect);
  if (!step) {
    return std::nullopt;
  }
  double first = 0;
  double last = 0;
  visit_results(inquiry, step->origins, [&](const Sighting& sighting) {
    last = measure_distance(sighting.result.planned, sighting.result.reference).relative_error();
    first = first > 0 ? first : last;
    return true;
  });
  if (last <= least_growth * first || least_growth * last < inquiry.error()) {
    return std::nullopt;
  }
  const OriginId origin = step->origins.back();
  return Story{
      .kind = Story::Kind::build_up,
      .origin = origin,
      .message = text("Error builds up over ", counted(step->copies, "iteration"), ": that of ",
                      wording::mention((*inquiry.program->origins)[origin]), " grows from ",
                      proportion(first), " at first to ", proportion(last), " in the last."),
      .remedy =
          "Carry the loop's state, and any rate that it is multiplied by, in "
          "float32, and cast only what leaves the loop.",
      .count = step->copies,
      .ratio = last / first};
}

std::optional<Story> find_long_sum(Inquiry& inquiry, OriginId suspect) {
  const NodeStatistics& node = inquiry.column.nodes[suspect];
  const Index terms = most_terms(*inquiry.program, suspect);
  if (terms == 0 || !node.result.format || quantises_operands(inquiry.column, suspect)) {
    return std::nullopt;
  }
  const Format& format = *node.result.format;
  const double ratio = std::ldexp(node.made.relative_error(), format.precision());
  if (ratio < least_growth) {
    return std::nullopt;
  }
  const Format wide = format.holds(formats::float32) ? formats::float64 : formats::float32;
  Treatments treatments = inquiry.column.treatments;
  treatments[suspect].precision.sums.accumulator = wide;
  if (!inquiry.is_relief(inquiry.error_under(treatments))) {
    return std::nullopt;
  }
  return Story{
      .kind = Story::Kind::long_sum,
      .origin = suspect,
      .message = text("Error builds up in a sum", terms > 1 ? " of " + counted(terms, "term") : "",
                      ", which is rounded after each term: it is ", figure(ratio),
                      " times that of one rounding."),
      .remedy = text("Accumulate in ", wide, ", or sum in pairs or blocks."),
      .count = terms > 1 ? std::optional{terms} : std::nullopt,
      .ratio = ratio};
}

}  // namespace ulpscope
