#include "analysis/warnings.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/wording.hpp"
#include "ops/table.hpp"
#include "support/figures.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

using wording::mention;

/// Of each kind. The table of nodes has them all.
constexpr std::size_t most_warnings = 10;

Diagnostic warning_at(Code code, const Origin& origin, const std::string& message) {
  return warning(code, wording::capitalised(message)).at(origin);
}

/// Keeps the first few, and counts the rest in one more.
Diagnostics shortened(Diagnostics warnings, std::string_view what) {
  if (warnings.size() > most_warnings + 1) {
    const Diagnostic rest = warning(
        warnings[0].code, grouped(std::ssize(warnings) - Index{most_warnings}), " more ", what);
    warnings.resize(most_warnings);
    warnings.push_back(rest);
  }
  return warnings;
}

std::string subject_of(const Origin& origin, const StoredRange& stored) {
  return stored.weight.empty() ? mention(origin)
                               : text("the ", stored.weight, " of ", mention(origin));
}

/// By origin: whether its value goes anywhere but into sums, where a tiny one is lost anyway.
std::vector<bool> find_factors(const Program& program) {
  std::vector<bool> is_factor(program.nodes.size());
  std::vector<bool> has_factor(program.origins->size());
  for (const NodeId output : program.outputs) {
    is_factor[output] = true;
  }
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    const bool hands_on = operator_of(node).only_moves || is_conversion(node);
    if (hands_on ? is_factor[id] : !is_one_of(node.kind, {"add", "sub"})) {
      for (const NodeId parent : node.parents) {
        is_factor[parent] = true;
      }
    }
    has_factor[node.origin] = has_factor[node.origin] || is_factor[id];
  }
  return has_factor;
}

/// Trained weights always have values next to zero. Losing those is less than rounding the largest
/// loses, unless all are tiny.
bool loses_much(const RangeUse& use) {
  return use.zeroed > 0 && std::ldexp(use.largest_zeroed, use.format->precision()) > use.largest;
}

Diagnostics margin_warnings(const Origins& origins, const std::vector<LostMargin>& margins) {
  Diagnostics warnings;
  std::set<OriginId> seen;
  for (const LostMargin& margin : margins) {
    if (margin.rounded != 0 && seen.insert(margin.constant).second) {
      warnings.push_back(warning_at(codes::margin_vanishes, origins[margin.constant],
                                    wording::margin_lost(origins, margin, "can give")));
    }
  }
  return shortened(std::move(warnings), "constants lose their margin.");
}

}  // namespace

Diagnostics stored_value_warnings(const Program& program, const Column& column,
                                  bool is_within_limit) {
  const Origins& origins = *program.origins;
  const std::vector<LostMargin> margins = find_lost_margins(program, column.treatments);
  const std::vector<bool> is_factor = find_factors(program);
  const auto matters = [&](const StoredRange& stored) {
    const bool is_multiplied =
        stored.weight.empty() ? is_factor[stored.origin] : stored.weight != "bias";
    // A single number is a setting of the model, such as an epsilon.
    return loses_much(stored.use) &&
           (stored.use.count == 1 || (is_multiplied && !is_within_limit) ||
            std::ranges::contains(margins, stored.origin, &LostMargin::constant));
  };
  Diagnostics overflows;
  Diagnostics underflows;
  RangeUse stray;
  std::set<std::pair<OriginId, std::string>> seen;
  for (const StoredRange& stored : column.stored_ranges) {
    const Origin& origin = origins[stored.origin];
    const RangeUse& use = stored.use;
    const bool is_by_design = stored.quantisation && stored.quantisation->is_dynamic();
    if (is_by_design || use.beyond() + use.zeroed == 0 ||
        !seen.emplace(stored.origin, stored.weight).second) {
      continue;
    }
    const std::string subject = subject_of(origin, stored);
    if (use.beyond() > 0) {
      overflows.push_back(
          warning_at(codes::constant_overflows, origin,
                     text(subject, use.overflowed > 0 ? " overflows " : " saturates ",
                          use.element(), ": ", wording::values_beyond(use), ".")));
    }
    if (matters(stored)) {
      underflows.push_back(warning_at(
          codes::constant_vanishes, origin,
          text(subject, " underflows ", use.element(), ": ", wording::values_zeroed(use), ".")));
    } else if (use.zeroed > 0) {
      stray.add(use);
    }
  }
  Diagnostics warnings = shortened(std::move(overflows), "constants and weights overflow.");
  warnings.append_range(margin_warnings(origins, margins));
  warnings.append_range(shortened(std::move(underflows), "constants and weights underflow."));
  if (stray.zeroed > 0) {
    warnings.push_back(note(codes::constant_vanishes, "Scattered among the weights, ",
                            wording::values_zeroed(stray), "."));
  }
  return warnings;
}

Diagnostics overflow_warnings(const Origins& origins, const Column& column, bool is_within_limit,
                              const std::optional<Cause>& cause) {
  std::set<OriginId> explained;
  for (const StoredRange& stored : column.stored_ranges) {
    if (stored.use.beyond() > 0) {
      explained.insert(stored.origin);
    }
  }
  if (cause && cause->origin) {
    explained.insert(*cause->origin);
    explained.insert_range(cause->accomplices);
    explained.insert(cause->affected.begin(), cause->affected.end());
  }
  Diagnostics warnings;
  for (OriginId id = 0; id < origins.size(); ++id) {
    const NodeStatistics& node = column.nodes[id];
    const auto quantisation = column.treatments[id].quantisation(false);
    const bool clips = quantisation && !quantisation->is_dynamic() && node.operands.beyond() > 0;
    const RangeUse& use = clips ? node.operands : node.result;
    if (use.beyond() > 0 && !explained.contains(id)) {
      warnings.push_back(warning_at(
          codes::other_overflow, origins[id],
          text(clips ? "an operand of " : "", mention(origins[id]),
               use.overflowed > 0 ? " overflows " : " saturates ", use.element(), ": ",
               wording::values_beyond(use), ".",
               is_within_limit ? " On these inputs the output stays within its limit." : "")));
    }
  }
  return shortened(std::move(warnings), "nodes overflow.");
}

}  // namespace ulpscope
