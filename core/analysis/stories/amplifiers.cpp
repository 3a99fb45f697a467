// Nodes that turn a small error into a large one. The statistics offer candidates, their values
// must show the story, and giving them the reference's results must mend the output.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "analysis/damage.hpp"
#include "analysis/doubles.hpp"
#include "analysis/search/sightings.hpp"
#include "analysis/stories/story.hpp"
#include "analysis/verdict/median.hpp"
#include "analysis/wording.hpp"
#include "ops/table.hpp"
#include "support/figures.hpp"
#include "support/lists.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// Of a node's error over its operands', and of numbers over their difference.
constexpr double least_gain = 8;

using Teller = std::function<std::optional<Story>(const Sighting&)>;

/// The origins from the suspect on that have an error, and a step of which `is_step` holds.
std::vector<OriginId> sites_with(const Inquiry& inquiry, std::optional<OriginId> suspect,
                                 const std::function<bool(const Node&)>& is_step) {
  std::vector<bool> has_step(inquiry.column.nodes.size());
  for (const Node& node : inquiry.program->nodes) {
    has_step[node.origin] = has_step[node.origin] || is_step(node);
  }
  std::vector<OriginId> sites = origins_from(inquiry, suspect);
  std::erase_if(sites, [&](OriginId id) {
    return !has_step[id] || inquiry.column.nodes[id].has.relative_error() == 0;
  });
  return sites;
}

std::vector<OriginId> amplifiers_among(const Inquiry& inquiry, std::vector<OriginId> sites) {
  const std::vector<double> gains = error_gains(inquiry);
  std::erase_if(sites, [&](OriginId id) {
    return gains[id] < least_gain ||
           least_gain * inquiry.column.nodes[id].has.relative_error() < inquiry.error();
  });
  return sites;
}

/// The first story that is told, if the harm goes with the results of which one is told.
std::optional<Story> confirmed_story(Inquiry& inquiry, const std::vector<OriginId>& sites,
                                     const Teller& tell) {
  if (sites.empty()) {
    return std::nullopt;
  }
  std::optional<Story> first;
  const double left = error_with_healed(inquiry, sites, [&](const Sighting& sighting) {
    const std::optional<Story> story = tell(sighting);
    first = first ? first : story;
    return story.has_value();
  });
  return inquiry.is_relief(left) ? first : std::nullopt;
}

std::string mention_of(const Inquiry& inquiry, const Sighting& sighting) {
  return wording::mention(inquiry.program->origin_of(sighting.result.node));
}

OriginId origin_of(const Inquiry& inquiry, const Sighting& sighting) {
  return inquiry.program->nodes[sighting.result.node].origin;
}

struct Cancellation {
  double magnitude;
  double difference;
};

/// Over the elements of a sum or a difference whose relative error is at least `least_error`.
std::optional<Cancellation> between_operands(const Sighting& sighting, double least_error) {
  const Seen& result = sighting.result;
  if (sighting.operands.empty() || !lines_up(sighting.operands[0], result)) {
    return std::nullopt;
  }
  std::vector<double> magnitudes;
  std::vector<double> differences;
  const auto add = [&](double planned, double reference, double operand) {
    const double error = std::abs(planned - reference);
    if (error > 0 && error >= least_error * std::abs(reference) && std::isfinite(reference)) {
      magnitudes.push_back(std::abs(operand));
      differences.push_back(std::abs(reference));
    }
  };
  for_each_double(add, result.planned, result.reference,
                  broadcast(sighting.operands[0].reference, result.planned.shape()));
  if (magnitudes.empty()) {
    return std::nullopt;
  }
  return Cancellation{median(std::move(magnitudes)), median(std::move(differences))};
}

/// For a node that takes out what the elements of a row have in common, as a softmax or a norm
/// does. Medians leave masked elements out of it.
std::optional<Cancellation> within_rows(const Tensor& operand) {
  const Index length = operand.rank() > 0 ? operand.shape()[operand.rank() - 1] : 0;
  std::vector<double> row;
  std::vector<double> offsets;
  std::vector<double> spreads;
  const auto add = [&](double value) {
    row.push_back(std::isfinite(value) ? value : 0);
    if (std::ssize(row) == length) {
      const double offset = median(row);
      const double spread = median(mapped(row, [&](double x) { return std::abs(x - offset); }));
      if (spread > 0) {
        offsets.push_back(std::abs(offset));
        spreads.push_back(spread);
      }
      row.clear();
    }
  };
  for_each_double(add, operand);
  if (offsets.empty()) {
    return std::nullopt;
  }
  return Cancellation{median(std::move(offsets)), median(std::move(spreads))};
}

bool adds(const Node& node) {
  return node.type.element.is_float() && is_one_of(node.kind, {"add", "sub"});
}

std::optional<Story> tell_cancellation(const Inquiry& inquiry, const Sighting& sighting,
                                       std::optional<Cancellation> found) {
  if (!found || found->magnitude <= least_gain * found->difference) {
    return std::nullopt;
  }
  return Story{
      .kind = Story::Kind::cancellation,
      .origin = origin_of(inquiry, sighting),
      .message = text("Nearly equal numbers are subtracted in ", mention_of(inquiry, sighting),
                      ": they lie near ", figure(found->magnitude), " and differ by about ",
                      figure(found->difference), ", so what is left is mostly rounding error."),
      .remedy =
          "Take the common part out before anything is rounded: centre the values first, "
          "compute a variance as mean((x - mean(x))^2), or use expm1 and log1p near 1.",
      .magnitude = found->magnitude,
      .ratio = found->magnitude / found->difference};
}

}  // namespace

std::optional<Story> find_flipped_choices(Inquiry& inquiry, std::optional<OriginId> suspect) {
  const std::vector<Node>& nodes = inquiry.program->nodes;
  const auto chooses = [&](const Node& node) {
    const auto is_float = [&](NodeId id) { return nodes[id].type.element.is_float(); };
    return node.kind == "top_k_mask" || (!node.type.element.is_float() && !is_conversion(node) &&
                                         std::ranges::any_of(node.parents, is_float));
  };
  const auto tell = [&](const Sighting& sighting) -> std::optional<Story> {
    const auto& [id, planned, reference] = sighting.result;
    Index changed = 0;
    // Quantised integers are floats in the reference, and are no choices.
    if (!reference.element_type().is_float() || nodes[id].kind == "top_k_mask") {
      for_each_double([&](double x, double y) { changed += static_cast<Index>(x != y); }, planned,
                      reference);
    }
    if (changed == 0) {
      return std::nullopt;
    }
    return Story{.kind = Story::Kind::choices,
                 .origin = nodes[id].origin,
                 .message = text("Choices flip in ", mention_of(inquiry, sighting), ": ",
                                 grouped(changed), " of ", grouped(planned.element_count()),
                                 " differ from the reference's, because close scores tie or change "
                                 "places once they are rounded."),
                 .remedy =
                     "Compute the scores in float32 up to the choice, as with "
                     "scores.float(), and take out any offset that they share.",
                 .count = changed,
                 .total = planned.element_count()};
  };
  return confirmed_story(inquiry, sites_with(inquiry, suspect, chooses), tell);
}

std::optional<Story> find_large_phase(Inquiry& inquiry, std::optional<OriginId> suspect) {
  const auto is_periodic = [](const Node& node) {
    return is_one_of(node.kind, {"sin", "cos", "ulpscope.tan"});
  };
  const auto tell = [&](const Sighting& sighting) -> std::optional<Story> {
    if (sighting.operands.size() != 1) {
      return std::nullopt;
    }
    const Seen& phase = sighting.operands[0];
    double largest = 0;
    double drift = 0;
    const auto add = [&](double planned, double reference) {
      largest = std::max(largest, std::abs(reference));
      drift = std::max(drift, std::abs(planned - reference));
    };
    for_each_double(add, phase.planned, phase.reference);
    if (largest < 4 * std::numbers::pi) {
      return std::nullopt;
    }
    const auto error_of = [](const Seen& seen) {
      return measure_distance(seen.planned, seen.reference).relative_error();
    };
    return Story{
        .kind = Story::Kind::phase,
        .origin = origin_of(inquiry, sighting),
        .message = text("A large phase goes into ", mention_of(inquiry, sighting), ": it reaches ",
                        figure(largest), " radians, and rounding has moved it by up to ",
                        figure(drift), "."),
        .remedy =
            "Compute the phase in float32 from its first factor on, or wrap it into "
            "one turn before it is rounded, and cast only the sine.",
        .magnitude = largest,
        .ratio = error_of(sighting.result) / error_of(phase)};
  };
  return confirmed_story(
      inquiry, amplifiers_among(inquiry, sites_with(inquiry, suspect, is_periodic)), tell);
}

std::optional<Story> find_cancellation(Inquiry& inquiry, std::optional<OriginId> suspect) {
  const std::vector<Node>& nodes = inquiry.program->nodes;
  const auto may_cancel = [](const Node& node) {
    return adds(node) || has_sums(node) || node.kind == "batch_norm_eval";
  };
  const auto tell = [&](const Sighting& sighting) -> std::optional<Story> {
    const Node& last = nodes[sighting.result.node];
    if (sighting.operands.empty() || !last.type.element.is_float()) {
      return std::nullopt;
    }
    const double error = inquiry.column.nodes[last.origin].has.relative_error();
    const auto of_rows = [&] {
      const Seen data = std::ranges::max(sighting.operands, {}, [&](const Seen& operand) {
        return inquiry.program->origin_of(operand.node).parents.empty() &&
                       nodes[operand.node].kind != "input"
                   ? 0
                   : operand.reference.element_count();
      });
      return tell_cancellation(inquiry, sighting, within_rows(data.reference));
    };
    const std::optional<Story> story =
        adds(last) ? tell_cancellation(inquiry, sighting,
                                       between_operands(sighting, std::min(error, 1.0) / 2))
                   : std::nullopt;
    return story.or_else(of_rows);
  };
  return confirmed_story(inquiry,
                         amplifiers_among(inquiry, sites_with(inquiry, suspect, may_cancel)), tell);
}

std::optional<Story> find_cancellation_before(Inquiry& inquiry, OriginId birthplace) {
  constexpr int reach = 4;
  // Such an element has lost its sign, or all its size.
  constexpr double least_error = 0.99;
  const Origins& origins = *inquiry.program->origins;
  std::vector<OriginId> sites = sites_with(inquiry, std::nullopt, adds);
  std::erase_if(sites, [&](OriginId id) {
    return id == birthplace || !descends_from(origins, birthplace, id, reach);
  });
  return confirmed_story(inquiry, sites, [&](const Sighting& sighting) {
    return tell_cancellation(inquiry, sighting, between_operands(sighting, least_error));
  });
}

}  // namespace ulpscope
