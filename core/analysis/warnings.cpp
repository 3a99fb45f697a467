#include "analysis/warnings.hpp"

#include <set>

#include "analysis/wording.hpp"
#include "support/figures.hpp"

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

}  // namespace

Diagnostics stored_value_warnings(const Origins& origins, const Column& column) {
  // Trained weights always have a few values next to zero, which are only counted.
  constexpr double notable_share = 0.01;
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
    if (static_cast<double>(use.zeroed) >= notable_share * static_cast<double>(use.count)) {
      underflows.push_back(warning_at(
          codes::constant_vanishes, origin,
          text(subject, " underflows ", use.element(), ": ", wording::values_zeroed(use), ".")));
    } else if (use.zeroed > 0) {
      stray.add(use);
    }
  }
  Diagnostics warnings = shortened(std::move(overflows), "constants and weights overflow.");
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
